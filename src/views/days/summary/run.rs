//! Days in a row at work, or off.

use serde::Serialize;

use crate::time::Day;
use crate::views::days::{Basis, Days, Row};

/// Fewer days off in a row are a weekend.
pub const SHORTEST_TIME_OFF: u32 = 3;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Run {
    pub days: u32,
    #[serde(serialize_with = "Day::as_text")]
    pub from: Day,
    #[serde(serialize_with = "Day::as_text")]
    pub until: Day,
    /// It begins with the first day in view, and the record goes further back.
    pub may_be_longer: bool,
    /// canary was not there on one of its days.
    pub estimated: bool,
}

impl Run {
    /// Finds the days at work up to now. Returns `None` if neither yesterday nor today is in one.
    pub fn current(days: &Days) -> Option<Self> {
        Self::at_work(days).last().filter(|run| days.today().days_since(run.until) <= 1)
    }

    /// Finds the most days at work in a row. Of equals, it takes the latest.
    pub fn longest(days: &Days) -> Option<Self> {
        Self::at_work(days).max_by_key(|run| run.days)
    }

    /// Lists the runs of three or more days off. Today is in none, since it is not over.
    pub fn times_off(days: &Days) -> impl Iterator<Item = Self> {
        let past = &days.days[..days.days.len() - 1];
        let runs = past.split(|day| !day.is_day_off()).filter_map(|run| Self::of(run, days));
        runs.filter(|run| run.days >= SHORTEST_TIME_OFF)
    }

    pub fn holds(&self, date: Day) -> bool {
        (self.from..=self.until).contains(&date)
    }

    fn at_work(days: &Days) -> impl Iterator<Item = Self> {
        days.days.split(|day| !day.is_day_at_work).filter_map(|run| Self::of(run, days))
    }

    fn of(run: &[Row], days: &Days) -> Option<Self> {
        let from = run.first()?.date;
        Some(Self {
            days: run.len() as u32,
            from,
            until: run.last()?.date,
            may_be_longer: from == days.first() && days.earlier_record.is_some(),
            estimated: run.iter().any(|day| day.basis != Basis::Seen),
        })
    }
}
