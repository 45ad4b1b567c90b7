//! The sessions as rows, in as many columns as there is room for.

use super::session::{Session, State};
use crate::text::{cells, cut_to, is_disruptive};
use crate::time::{DAY, HOUR, MINUTE, Seconds, UnixTime};

const HEADINGS: [&str; 12] = [
    "state", "for", "kind", "folder", "branch", "model", "turns", "errors", "cpu", "memory", "up",
    "pid",
];
/// The order in which columns are dropped, as indices into `HEADINGS`. The state and the folder
/// always stay.
const EXPENDABLE: [usize; 10] = [10, 9, 11, 8, 7, 5, 6, 4, 2, 1];
const MAX_CELL: usize = 24;

/// Lays out the headings, and then a row for each session.
pub fn table(sessions: &[&Session], now: UnixTime, room: usize) -> Vec<String> {
    let rows: Vec<_> = [HEADINGS.map(String::from)]
        .into_iter()
        .chain(sessions.iter().map(|session| row(session, now).map(tidy)))
        .collect();
    let mut widths: [usize; 12] = std::array::from_fn(|column| {
        rows.iter().map(|row| cells(&row[column]) + 2).max().unwrap_or(0)
    });
    for column in EXPENDABLE {
        if widths.iter().sum::<usize>() > room + 2 {
            widths[column] = 0;
        }
    }
    rows.iter().map(|row| draw(row, widths, room)).collect()
}

fn tidy(cell: String) -> String {
    cut_to(&cell.replace(is_disruptive, ""), MAX_CELL)
}

/// Pads each cell to its column's width, and leaves out the columns that have none.
fn draw(row: &[String; 12], widths: [usize; 12], room: usize) -> String {
    let mut text = String::new();
    for (cell, width) in row.iter().zip(widths) {
        if width > 0 {
            text += cell;
            text += &" ".repeat(width - cells(cell));
        }
    }
    cut_to(&text, room).trim_end().to_owned()
}

fn row(session: &Session, now: UnixTime) -> [String; 12] {
    let state = match session.state {
        State::Waiting => "WAITING",
        State::Working => "working",
        State::Idle => "idle",
        State::Stopped => "stopped",
    };
    let folder = session.folder.as_deref().unwrap_or_default();
    [
        format!("{state}{}", if session.guessed { "?" } else { "" }),
        or_dash(session.since.map(|since| age(now - since.unix))),
        session.kind.clone(),
        or_dash(folder.rsplit('/').find(|part| !part.is_empty()).map(String::from)),
        or_dash(session.branch.clone()),
        or_dash(session.model.clone()),
        or_dash(session.turns.map(|count| count.to_string())),
        or_dash(session.errors.map(|count| count.to_string())),
        format!("{}%", session.cpu_percent),
        format!("{}M", session.memory_bytes >> 20),
        age(session.uptime_seconds),
        session.pid.to_string(),
    ]
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".into())
}

fn age(seconds: Seconds) -> String {
    let (unit, name) = [(DAY, 'd'), (HOUR, 'h'), (MINUTE, 'm')]
        .into_iter()
        .find(|&(unit, _)| seconds >= unit)
        .unwrap_or((1, 's'));
    format!("{}{name}", seconds.max(0) / unit)
}
