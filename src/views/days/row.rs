//! One day's figures, as the JSON and the CSV give them. docs/schema/days.json has their shape.

use serde::Serialize;
use serde_json::{Value, json};

use crate::fatigue::{DaySummary, Score};
use crate::hours::DayNotes;
use crate::time::{Day, Stamp};

/// What was never stored is none.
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
    turns: Option<u32>,
    errors: Option<u32>,
    pub peak: Option<Score>,
    pub late_minutes: Option<u32>,
    pub call_minutes: Option<u32>,
    /// Some of it rests on histories, and the bird saw none of it, so it is an estimate.
    pub imported: bool,
    pub uncounted_minutes: Option<u32>,
    pub highest: Option<Score>,
    #[serde(skip)]
    pub is_a_day_at_work: bool,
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

    /// Of some days that an earlier version kept, nothing but the peak is left.
    pub fn of(date: Day, day: Option<&DaySummary>, notes: DayNotes, is_today: bool) -> Self {
        let span = day.and_then(DaySummary::first_and_last);
        let [first, last] = span.map_or([None; 2], |span| span.map(Some));
        let nothing_yet = DaySummary::empty(date);
        let entry = day.filter(|_| span.is_some()).or(is_today.then_some(&nothing_yet));
        Self {
            date,
            first,
            last,
            active_minutes: entry.map(|it| it.active / 60),
            longest_stretch_minutes: entry.map(|it| it.longest / 60),
            breaks: entry.map(|it| it.breaks),
            commands: entry.map(|it| it.commands),
            turns: entry.map(|it| it.turns),
            errors: entry.map(|it| it.errors),
            peak: day.or(entry).map(|it| it.peak),
            late_minutes: entry.filter(|it| it.stored_at.is_none()).map(|it| it.late / 60),
            call_minutes: entry.map(|it| it.call_minutes.min(it.active / 60)),
            imported: notes.is_estimate(),
            uncounted_minutes: day
                .is_none_or(|day| day.stored_at.is_none())
                .then(|| notes.uncounted_minutes()),
            highest: day.or(entry).map(|day| day.highest),
            is_a_day_at_work: day.is_some_and(DaySummary::is_a_day_at_work),
        }
    }
}

/// No cell is anybody's text, so none needs quotes.
pub fn csv(columns: &[&str], rows: &[impl Serialize]) -> String {
    let line = |row| {
        let fields = json!(row);
        let cell = |name: &&str| match &fields[name] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        columns.iter().map(cell).collect::<Vec<_>>().join(",") + "\n"
    };
    columns.join(",") + "\n" + &rows.iter().map(line).collect::<String>()
}
