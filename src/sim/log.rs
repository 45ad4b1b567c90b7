//! What a replay prints: a scenario's line, then its frames behind a gutter.

use super::scenario::Line;
use crate::text::escaped;
use crate::time::Stamp;

/// Ends a frame that has no final newline, which a snapshot could not otherwise show.
const NO_NEWLINE: &str = "∎";

pub struct Shot {
    pub at: Stamp,
    pub frame: String,
}

/// Equal frames in a row.
struct Run {
    first: Shot,
    last_at: Stamp,
    count: usize,
}

pub struct Log {
    heading: String,
    runs: Vec<Run>,
}

impl Log {
    pub fn headed(line: &Line) -> Self {
        Self { heading: escaped(&line.text.replace('\t', " ")), runs: Vec::new() }
    }

    pub fn add(&mut self, shot: Shot) {
        match self.runs.last_mut() {
            Some(run) if run.first.frame == shot.frame => {
                run.count += 1;
                run.last_at = shot.at;
            }
            _ => self.runs.push(Run { last_at: shot.at, first: shot, count: 1 }),
        }
    }

    pub fn finish(self) -> String {
        self.runs.iter().fold(self.heading + "\n", |text, run| text + &run.rows())
    }
}

impl Run {
    fn rows(&self) -> String {
        let mut labels = vec![self.first.at.to_datetime().format("%b %d %H:%M:%S").to_string()];
        if self.count > 1 {
            labels.push(format!(
                "×{} to {}",
                self.count,
                self.last_at.to_datetime().format("%H:%M")
            ));
        }
        let frame = match self.first.frame.as_str() {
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
}
