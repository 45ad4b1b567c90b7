//! The record of days. It states, and does not judge.

mod basis;
mod hours_shown;
mod html;
mod page;
mod row;
mod summary;
mod week;
mod weeks;
mod wording;

use anyhow::Result;
use serde::Serialize;

use self::basis::Basis;
pub use self::row::Row;
use self::week::Week;
pub use self::weeks::{USUAL_WEEKS, Weeks};
use crate::fatigue::{Reading, Rules};
use crate::journal::Journal;
use crate::text::counted;
use crate::time::Day;

#[derive(Serialize)]
pub struct Days {
    /// The days in view, oldest first and today last.
    days: Vec<Row>,
    /// This week and the last. They are whole, however few days are in view.
    #[serde(skip)]
    two_weeks: [Week; 2],
    /// When the record begins, if that is before the first day in view.
    #[serde(skip)]
    earlier_record: Option<Day>,
    #[serde(skip)]
    rules: Rules,
    #[serde(skip)]
    reading: Reading,
}

impl Days {
    /// Loads the last `count` days, or as many as there have been since the first that is known.
    pub fn load(journal: &Journal, count: u32) -> Result<Self> {
        Self::load_from(journal, |today| today.plus(1 - count as i32))
    }

    /// Loads the days from the one that `first_wanted` picks, given today's date.
    fn load_from(journal: &Journal, first_wanted: impl FnOnce(Day) -> Day) -> Result<Self> {
        let state = journal.load().strict()?;
        let reading = state.reading();
        let today = reading.day;
        let wanted = first_wanted(today);
        let last_monday = today.monday().plus(-7);
        let loaded_from = wanted.min(last_monday);
        // A file's date is in UTC, so it can hold the end of the day before.
        let known = journal.days(&state, loaded_from.plus(-1), today)?;
        let record_begins = match journal.dates()?.first() {
            Some(&date) if date < loaded_from => date,
            _ => known.summaries.keys().next().copied().unwrap_or(today),
        };
        let first = wanted.max(record_begins);

        let mut days = Vec::new();
        for date in first.min(last_monday).through(today) {
            let summary = known.summaries.get(&date);
            days.push(Row::of(date, summary, known.notes_on(date), date == today));
        }
        basis::assign(&mut days, journal);
        let fortnight = &days[days.partition_point(|row| row.date < last_monday)..];
        let two_weeks = [Week::of(&fortnight[7..], today), Week::of(&fortnight[..7], today)];
        days.retain(|row| row.date >= first);
        let earlier_record = Some(record_begins).filter(|&date| date < first);
        Ok(Self { days, two_weeks, earlier_record, rules: state.fold.rules, reading })
    }

    pub fn csv(&self) -> String {
        row::csv(&Row::COLUMNS, &self.days)
    }

    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// Says which days are in view, as `14 days, 24 Feb to 9 Mar 2026`.
    pub fn extent(&self) -> String {
        let count = counted(self.days.len() as u32, "day");
        format!("{count}, {}", wording::dates(self.first(), self.today()))
    }

    /// Says whether there is more than the odd command of today, such as the one that began setup.
    pub fn has_anything_to_draw(&self) -> bool {
        let has_earlier_day =
            self.days.iter().any(|day| day.date < self.today() && day.peak.is_some());
        has_earlier_day || self.days.iter().any(|day| day.active_minutes > Some(0))
    }

    fn first(&self) -> Day {
        self.days[0].date
    }

    fn today(&self) -> Day {
        self.reading.day
    }

    fn has_work(&self) -> bool {
        self.days.iter().any(|day| day.first.is_some() || day.is_day_at_work)
    }

    fn has_estimates(&self) -> bool {
        self.days.iter().any(Row::is_estimate)
    }

    /// Says whether canary was there on all the days in view.
    fn is_all_seen(&self) -> bool {
        self.days.iter().all(|day| day.basis == Basis::Seen)
    }

    /// Splits the days into their weeks, of which the first and the last may be short.
    fn by_week(&self) -> impl Iterator<Item = &[Row]> {
        self.days.chunk_by(|one, next| one.date.monday() == next.date.monday())
    }
}
