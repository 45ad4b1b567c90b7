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

/// The headings, and then a row for each session.
pub fn table(sessions: &[&Session], now: UnixTime, room: usize) -> Vec<String> {
    let tidy = |text: String| cut_to(&text.replace(is_disruptive, ""), MAX_CELL);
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
    let draw = |row: &[String; 12]| {
        let kept = row.iter().zip(widths).filter(|&(_, width)| width > 0);
        let text: String =
            kept.map(|(cell, width)| cell.clone() + &" ".repeat(width - cells(cell))).collect();
        cut_to(&text, room).trim_end().to_owned()
    };
    rows.iter().map(draw).collect()
}

fn row(session: &Session, now: UnixTime) -> [String; 12] {
    let state = match session.state {
        State::Waiting => "WAITING",
        State::Working => "working",
        State::Idle => "idle",
        State::Stopped => "stopped",
    };
    let folder = session.folder.as_deref().unwrap_or_default();
    let known = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    [
        format!("{state}{}", if session.guessed { "?" } else { "" }),
        known(session.since.map(|since| age(now - since.unix))),
        session.kind.clone(),
        known(folder.rsplit('/').find(|part| !part.is_empty()).map(String::from)),
        known(session.branch.clone()),
        known(session.model.clone()),
        known(session.turns.map(|count| count.to_string())),
        known(session.errors.map(|count| count.to_string())),
        format!("{}%", session.cpu_percent),
        format!("{}M", session.memory_bytes >> 20),
        age(session.uptime_seconds),
        session.pid.to_string(),
    ]
}

fn age(seconds: Seconds) -> String {
    let (unit, name) = [(DAY, 'd'), (HOUR, 'h'), (MINUTE, 'm')]
        .into_iter()
        .find(|&(unit, _)| seconds >= unit)
        .unwrap_or((1, 's'));
    format!("{}{name}", seconds.max(0) / unit)
}
