//! One day's figures, as the JSON and the CSV give them. docs/schema/days.json has their shape.

use serde::Serialize;
use serde_json::{Value, json};

use super::Basis;
use crate::fatigue::{Curve, DaySummary, Score};
use crate::hours::DayNotes;
use crate::time::{Day, Stamp};

/// One day's figures. A figure that was never stored is `None`.
#[derive(Serialize)]
pub struct Row {
    #[serde(serialize_with = "Day::as_text")]
    pub date: Day,
    pub first: Option<Stamp>,
    pub last: Option<Stamp>,
    pub active_minutes: Option<u32>,
    pub longest_stretch_minutes: Option<u32>,
    pub breaks: Option<u32>,
    commands: Option<u32>,
    pub turns: Option<u32>,
    errors: Option<u32>,
    pub peak: Option<Score>,
    pub late_minutes: Option<u32>,
    pub call_minutes: Option<u32>,
    /// Some of it rests on histories, and the bird saw none of it, so it is an estimate.
    pub imported: bool,
    pub uncounted_minutes: Option<u32>,
    pub highest: Option<Score>,
    #[serde(skip)]
    pub is_day_at_work: bool,
    /// The bird saw some of it for itself.
    #[serde(skip)]
    pub was_seen: bool,
    #[serde(skip)]
    pub(super) basis: Basis,
    #[serde(skip)]
    pub curve: Curve,
}

impl Row {
    pub const COLUMNS: [&str; 15] = [
        "date",
        "first",
        "last",
        "active_minutes",
        "longest_stretch_minutes",
        "breaks",
        "commands",
        "turns",
        "errors",
        "peak",
        "late_minutes",
        "call_minutes",
        "imported",
        "uncounted_minutes",
        "highest",
    ];

    /// Makes a day's row. Of some days that an earlier version kept, nothing but the peak is left.
    pub fn of(date: Day, day: Option<&DaySummary>, notes: DayNotes, is_today: bool) -> Self {
        let span = day.and_then(DaySummary::first_and_last);
        let [first, last] = span.map_or([None; 2], |span| span.map(Some));
        let nothing_yet = DaySummary::empty(date);
        // The summary whose totals can be shown. Today's are zero until it has some.
        let totals = if span.is_some() {
            day
        } else if is_today {
            Some(&nothing_yet)
        } else {
            None
        };
        let has_events = day.is_none_or(|day| day.stored_at.is_none());
        Self {
            date,
            first,
            last,
            active_minutes: totals.map(|day| day.active / 60),
            longest_stretch_minutes: totals.map(|day| day.longest / 60),
            breaks: totals.map(|day| day.breaks),
            commands: totals.map(|day| day.commands),
            turns: totals.map(|day| day.turns),
            errors: totals.map(|day| day.errors),
            peak: day.or(totals).map(|day| day.peak),
            late_minutes: totals.filter(|day| day.stored_at.is_none()).map(|day| day.late / 60),
            call_minutes: totals.map(|day| day.call_minutes.min(day.active / 60)),
            imported: notes.is_estimate(),
            uncounted_minutes: if has_events { Some(notes.uncounted_minutes()) } else { None },
            highest: day.or(totals).map(|day| day.highest),
            is_day_at_work: day.is_some_and(DaySummary::is_day_at_work),
            was_seen: notes.was_seen_first_hand || !has_events,
            basis: if notes.is_estimate() { Basis::Estimate } else { Basis::Seen },
            curve: day.map(|day| day.curve.clone()).unwrap_or_default(),
        }
    }

    pub fn has_work(&self) -> bool {
        self.is_day_at_work || self.active_minutes > Some(0)
    }

    pub fn is_estimate(&self) -> bool {
        self.basis == Basis::Estimate
    }

    /// Says whether it was a day off. History can miss most of a day, so any sign in it rules that
    /// out.
    pub fn is_day_off(&self) -> bool {
        match self.basis {
            Basis::Seen => !self.is_day_at_work,
            Basis::Gap => self.first.is_none(),
            Basis::Estimate | Basis::Unknown => false,
        }
    }

    /// Gives the day's work if it is a Saturday or a Sunday.
    pub fn weekend_minutes(&self) -> Option<u32> {
        if self.date.is_weekend() { self.active_minutes } else { None }
    }
}

/// Lists one figure of each day that has it.
pub fn figures(days: &[Row], figure: fn(&Row) -> Option<u32>) -> impl Iterator<Item = u32> {
    days.iter().filter_map(figure)
}

/// Writes these columns of the rows as CSV. No cell is anybody's text, so none needs quotes.
pub fn csv(columns: &[&str], rows: &[impl Serialize]) -> String {
    let mut text = columns.join(",") + "\n";
    for row in rows {
        let fields = json!(row);
        let cells: Vec<String> = columns.iter().map(|name| csv_cell(&fields[name])).collect();
        text += &cells.join(",");
        text.push('\n');
    }
    text
}

fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
