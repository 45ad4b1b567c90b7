//! What a replay prints: a scenario's line, then its frames behind a gutter.

use crate::sim::sandbox::CapturedFrame;
use crate::sim::scenario::Line;
use crate::text::escaped;

/// Ends a frame that has no final newline, which a snapshot could not otherwise show.
const NO_NEWLINE: &str = "∎";

pub fn log(line: &Line, frames: &[CapturedFrame]) -> String {
    let runs = frames.chunk_by(|a, b| a.frame == b.frame).map(rows);
    escaped(&line.text.replace('\t', " ")) + "\n" + &runs.collect::<String>()
}

/// Prints a run of equal frames once, with a count.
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
    let mut text = String::new();
    for index in 0..rows.len().max(labels.len()) {
        let label = labels.get(index).map_or("", String::as_str);
        let row = rows.get(index).copied().unwrap_or_default();
        let gap = if row.is_empty() { "" } else { " " };
        text += &format!("{label:>17} │{gap}{row}\n");
    }
    text
}
