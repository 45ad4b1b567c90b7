//! What a replay prints: a scenario's line, then its frames behind a gutter.

use super::scenario::Line;
use crate::text::escaped;
use crate::time::Stamp;

/// Ends a frame that has no final newline, which a snapshot could not otherwise show.
const NO_NEWLINE: &str = "∎";

pub struct CapturedFrame {
    pub at: Stamp,
    pub frame: String,
}

pub fn log(line: &Line, frames: &[CapturedFrame]) -> String {
    let runs = frames.chunk_by(|a, b| a.frame == b.frame).map(rows);
    escaped(&line.text.replace('\t', " ")) + "\n" + &runs.collect::<String>()
}

/// Equal frames in a row fold into a count.
fn rows(run: &[CapturedFrame]) -> String {
    let mut labels = vec![run[0].at.to_datetime().format("%b %d %H:%M:%S").to_string()];
    if let [_, .., last] = run {
        labels.push(format!("×{} to {}", run.len(), last.at.clock()));
    }
    let frame = match run[0].frame.as_str() {
        "" => "(nothing)".into(),
        frame if frame.ends_with('\n') => frame.into(),
        frame => format!("{frame}{NO_NEWLINE}"),
    };
    let rows: Vec<&str> = frame.lines().collect();
    let row = |index: usize| {
        let label = labels.get(index).map_or("", String::as_str);
        let row = rows.get(index).filter(|row| !row.is_empty());
        format!("{label:>17} │{}\n", row.map(|row| format!(" {row}")).unwrap_or_default())
    };
    (0..rows.len().max(labels.len())).map(row).collect()
}
