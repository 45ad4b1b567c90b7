//! The days that the fold remembers.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{DaySummary, EarlierDays, KnownBodyClock, KnownPace, ScoredStep, Scoring, StoredFact};
use crate::hours::{MEMORY_DAYS, Step};
use crate::time::{Day, UnixTime};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecentDays {
    /// Earlier days, and what the journal has in the place of a day's events, oldest first.
    closed: Vec<DaySummary>,
    /// The date of the latest event, by its events alone.
    open: Option<DaySummary>,
    /// When each of that day's busy hours began. An hour is the same hour in any zone.
    busy_hours: Vec<UnixTime>,
    scorings: BTreeMap<Day, Scoring>,
    body_clock: Option<KnownBodyClock>,
    pace: Option<KnownPace>,
}

impl RecentDays {
    /// Lists the days, oldest first, with the open one.
    pub fn all(&self) -> Vec<Cow<'_, DaySummary>> {
        self.within(Day(i32::MIN), Day(i32::MAX))
    }

    pub fn on(&self, date: Day) -> Option<Cow<'_, DaySummary>> {
        self.within(date, date.next()).pop()
    }

    pub(super) fn began_on(&self, date: Day) -> Option<UnixTime> {
        self.on(date)?.first_and_last().map(|[first, _]| first.unix)
    }

    /// Adds up the minutes of work from Monday to `today`.
    pub(super) fn minutes_in_week(&self, today: Day) -> u32 {
        self.within(today.monday(), today.next()).iter().map(|day| day.active / 60).sum()
    }

    pub fn before(&self, today: Day) -> EarlierDays<'_> {
        let first = today.plus(-MEMORY_DAYS);
        EarlierDays {
            today,
            days: self.within(first, today),
            known_clock: self.body_clock.as_ref().filter(|known| known.through >= first),
            known_pace: self.pace.filter(|known| known.through >= first).map(|known| known.counts),
            scoring: self.scorings.get(&today).copied(),
        }
    }

    /// Lists the days from `first` up to, and not including, `end`.
    fn within(&self, first: Day, end: Day) -> Vec<Cow<'_, DaySummary>> {
        let closed = self.closed.iter().filter(|day| (first..end).contains(&day.date));
        let mut days: Vec<_> = closed.map(Cow::Borrowed).collect();
        if let Some(open) = self.open.as_ref().filter(|open| (first..end).contains(&open.date)) {
            match days.binary_search_by_key(&open.date, |day| day.date) {
                Ok(index) => days[index].to_mut().merge(open),
                Err(index) => days.insert(index, Cow::Borrowed(open)),
            }
        }
        days
    }

    pub(super) fn add(&mut self, step: &Step, scored: &ScoredStep) {
        if let Some(ended) = self.open.take_if(|open| open.date != step.day.date) {
            self.busy_hours.clear();
            self.keep(&ended);
        }
        let open = self.open.get_or_insert_with(|| DaySummary::empty(step.day.date));
        open.add(step, scored);
        let counts = &step.actions.counts;
        let hour = step.at.start_of_hour();
        if counts.commands + counts.turns > 0 && !self.busy_hours.contains(&hour) {
            self.busy_hours.push(hour);
            open.busy_hours += 1;
        }
    }

    /// Takes in a stored fact. Of several of the same kind, the latest serves. A tie goes by what
    /// they say, so that their order cannot matter.
    pub(super) fn learn(&mut self, fact: StoredFact) {
        match fact {
            StoredFact::Summary(summary) => self.keep(&summary),
            StoredFact::Scoring(date, scoring) => {
                if self.scorings.get(&date).map(Scoring::rank) < Some(scoring.rank()) {
                    self.scorings.insert(date, scoring);
                }
            }
            StoredFact::BodyClock(known) => {
                if self.body_clock.as_ref().map(KnownBodyClock::rank) < Some(known.rank()) {
                    self.body_clock = Some(known);
                }
            }
            StoredFact::Pace(known) => {
                if self.pace.as_ref().map(KnownPace::rank) < Some(known.rank()) {
                    self.pace = Some(known);
                }
            }
        }
    }

    fn keep(&mut self, summary: &DaySummary) {
        match self.closed.binary_search_by_key(&summary.date, |day| day.date) {
            Ok(index) => self.closed[index].merge(summary),
            Err(index) => self.closed.insert(index, summary.clone()),
        }
        // A stored day may be dated a little after the one that is open.
        let first = summary.date.plus(-MEMORY_DAYS - 2);
        self.closed.retain(|day| day.date >= first);
        self.scorings.retain(|&date, _| date >= first);
    }
}
