//! The day's score as bars, over an axis that is dotted during breaks.

use crate::fatigue::Sample;

const COLUMNS: usize = 72;
const LABELS: [&str; 4] = ["100", "", "50", ""];

pub fn plot(points: &[Sample], ascii: bool) -> Vec<String> {
    let (eighths, axis) = match ascii {
        true => ([' ', '_', '_', '.', '.', ':', ':', '#', '#'], ['=', '.']),
        false => ([' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'], ['━', '·']),
    };
    let width = COLUMNS.min(points.len());
    let columns: Vec<&[Sample]> = (0..width)
        .map(|x| &points[x * points.len() / width..(x + 1) * points.len() / width])
        .collect();
    let height = |column: &[Sample]| {
        (column.iter().map(|it| it.score).max().unwrap_or(0) as usize * 8 * LABELS.len())
            .div_ceil(100)
    };

    let bars = |(row, label): (usize, &&str)| {
        let below = 8 * (LABELS.len() - 1 - row);
        let bars: String =
            columns.iter().map(|it| eighths[height(it).saturating_sub(below).min(8)]).collect();
        format!("{label:>5}  {bars}")
    };
    let mut rows: Vec<String> = LABELS.iter().enumerate().map(bars).collect();
    let breaks: String =
        columns.iter().map(|it| axis[usize::from(it.iter().any(|point| point.resting))]).collect();
    rows.push(format!("{:7}{breaks}", ""));
    let [first, last] = [points.first(), points.last()]
        .map(|it| it.map(|point| point.at.clock()).unwrap_or_default());
    let legend = if breaks.contains(axis[1]) && width > 30 { "dots are breaks" } else { "" };
    let room = width.saturating_sub(10).max(1);
    rows.push(format!("{:7}{first}{legend:^room$}{last}", ""));
    rows
}
