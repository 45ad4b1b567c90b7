//! The day's score as bars, over an axis that is dotted during breaks.

use crate::fatigue::Sample;
use crate::time::Day;

const COLUMNS: usize = 72;
const LABELS: [&str; 4] = ["100", "", "50", ""];

struct Glyphs {
    /// A cell that is filled from none to eight eighths of its height.
    eighths: [char; 9],
    work: char,
    rest: char,
}

const ASCII: Glyphs =
    Glyphs { eighths: [' ', '_', '_', '.', '.', ':', ':', '#', '#'], work: '=', rest: '.' };
const UNICODE: Glyphs =
    Glyphs {
        eighths: [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'], work: '━', rest: '·'
    };

pub fn plot(samples: &[Sample], date: Day, ascii: bool) -> Vec<String> {
    let glyphs = if ascii { ASCII } else { UNICODE };
    let width = COLUMNS.min(samples.len());
    let columns: Vec<&[Sample]> = (0..width)
        .map(|x| &samples[x * samples.len() / width..(x + 1) * samples.len() / width])
        .collect();

    let mut rows = Vec::new();
    for (index, label) in LABELS.iter().enumerate() {
        let eighths_below = 8 * (LABELS.len() - 1 - index);
        let mut row = format!("{label:>5}  ");
        for column in &columns {
            let filled = height_in_eighths(column).saturating_sub(eighths_below).min(8);
            row.push(glyphs.eighths[filled]);
        }
        rows.push(row);
    }

    let mut axis = String::new();
    for column in &columns {
        let has_rest = column.iter().any(|sample| sample.resting);
        axis.push(if has_rest { glyphs.rest } else { glyphs.work });
    }
    rows.push(format!("{:7}{axis}", ""));

    let first = samples.first().map(|sample| sample.at.clock_on(date)).unwrap_or_default();
    let last = samples.last().map(|sample| sample.at.clock_on(date)).unwrap_or_default();
    let legend = if axis.contains(glyphs.rest) && width > 30 { "dots are breaks" } else { "" };
    let room = width.saturating_sub(first.len() + last.len()).max(1);
    rows.push(format!("{:7}{first}{legend:^room$}{last}", ""));
    rows
}

/// Gives the height of a column's highest score, in eighths of a row.
fn height_in_eighths(column: &[Sample]) -> usize {
    let highest = column.iter().map(|sample| sample.score).max().unwrap_or(0);
    (highest as usize * 8 * LABELS.len()).div_ceil(100)
}
