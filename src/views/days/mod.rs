//! The record of days. It states, and does not judge.

mod html;
mod page;
mod row;
mod svg;
mod weeks;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

pub use self::row::Row;
use self::weeks::Week;
pub use self::weeks::{USUAL_WEEKS, Weeks};
use crate::fatigue::{Reading, Rules, SLOTS_A_DAY, Score};
use crate::journal::Journal;
use crate::time::Day;

/// A day of the calendar, from its turn: the score in each slot in which somebody was there.
type Strip = [Option<Score>; SLOTS_A_DAY as usize];

const ESTIMATE_NOTE: &str = "~ is an estimate, from imported history.";

#[derive(Serialize)]
pub struct Days {
    /// The days, oldest first and today last.
    days: Vec<Row>,
    #[serde(skip)]
    strips: BTreeMap<Day, Strip>,
    /// The weeks, oldest first. There are at least two, and they are whole, however few days were
    /// asked for.
    #[serde(skip)]
    weeks: Vec<Week>,
    #[serde(skip)]
    rules: Rules,
    #[serde(skip)]
    reading: Reading,
}

impl Days {
    /// Loads the last `count` days, or as many as there have been since the first that is known.
    pub fn load(journal: &Journal, count: u32) -> Result<Self> {
        let state = journal.load().strict()?;
        let reading = state.reading();
        let today = reading.day;
        let asked = today.plus(1 - count as i32);
        // The weeks have to be whole, and the evening before them may run on into their first day.
        let from = asked.monday().min(today.monday().plus(-7));
        let known = journal.days(&state, from.plus(-1), today)?;
        let has_earlier = journal.dates()?.first().is_some_and(|&date| date < from.plus(-2));
        let first_known = known.summaries.keys().next().copied().unwrap_or(today);
        let first = if has_earlier { asked } else { asked.max(first_known) };

        let mut days = Vec::new();
        for date in first.monday().min(today.monday().plus(-7)).through(today) {
            let summary = known.summaries.get(&date);
            days.push(Row::of(date, summary, known.notes_on(date), date == today));
        }
        let weeks = days.chunks(7).map(Week::of).collect();
        days.retain(|row| row.date >= first);

        // Work after the turn of the day is drawn where the clock puts it, on the next day's strip.
        let mut strips = BTreeMap::new();
        for day in known.summaries.range(first.plus(-1)..).map(|(_, day)| day) {
            for (slot, score) in day.curve.points() {
                let date = day.date.plus(slot.div_euclid(SLOTS_A_DAY));
                let strip: &mut Strip = strips.entry(date).or_insert([None; _]);
                let cell = &mut strip[slot.rem_euclid(SLOTS_A_DAY) as usize];
                *cell = Some(score).max(*cell);
            }
        }
        Ok(Self { days, strips, weeks, rules: state.fold.rules, reading })
    }

    pub fn csv(&self) -> String {
        row::csv(&Row::COLUMNS, &self.days)
    }

    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    fn today(&self) -> Day {
        self.reading.day
    }

    fn strip(&self, date: Day) -> Strip {
        self.strips.get(&date).copied().unwrap_or([None; _])
    }
}

fn estimated(minutes: u32, is_estimate: bool) -> String {
    format!("{}{}", if is_estimate { "~" } else { "" }, hours(minutes))
}

/// Writes a length as `45m` or `7h05m`.
fn hours(minutes: u32) -> String {
    match minutes / 60 {
        0 => format!("{minutes}m"),
        hours => format!("{hours}h{:02}m", minutes % 60),
    }
}
