//! What is kept of each closed day beside its peak: its pace, and the time off that followed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Counts, Event, Fold, Past, Rules, Shares};
use crate::time::{Day, Seconds, Stamp};

const DAYS_MEASURED: usize = 10;
/// More than the journal holds, so that a replay finds every day's shares. As many later days are
/// kept too, since the clock may be wrong.
const DAYS_KEPT: usize = 13;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DayRecord {
    pub counts: Counts,
    /// Those that it was scored with; none if its record was made afterwards, from the journal.
    pub shares: Option<Shares>,
    /// From its last event to the first of a later day.
    pub time_off: Option<Seconds>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Records {
    days: BTreeMap<Day, DayRecord>,
    /// From other programs' history. It serves until closed days hold enough.
    surveyed: Option<Counts>,
}

impl Records {
    /// Of days that were closed without one. Each date gets one, if only an empty one.
    pub fn from_journal(dates: &[Day], events: &[Event], rules: Rules) -> Self {
        let mut fold = Fold::new(Past::default(), rules);
        fold.advance(events);
        let open = fold.open_peak().map(|(date, _)| date);
        let record = |&date: &Day| {
            let lived = fold.closings.iter().rfind(|it| it.summary.date == date);
            let lived = lived.and_then(|it| it.summary.record).unwrap_or_default();
            (date, DayRecord { shares: None, ..lived })
        };
        let closed = dates.iter().filter(|&&date| Some(date) != open);
        Self { days: closed.map(record).collect(), surveyed: None }
    }

    pub fn of(&self, date: Day) -> Option<&DayRecord> {
        self.days.get(&date)
    }

    /// Takes the days that it lacks.
    pub fn fill_from(&mut self, other: &Self) {
        for (&date, &record) in &other.days {
            self.days.entry(date).or_insert(record);
        }
    }

    /// A day that is closed again keeps its shares, and loses no count to a damaged journal.
    pub fn close(&mut self, date: Day, record: DayRecord) {
        let known = self.days.entry(date).or_insert(record);
        known.counts = known.counts.merge(record.counts, u32::max);
        known.time_off = record.time_off;
        let earlier = self.days.range(..=date).rev().take(DAYS_KEPT);
        let later = self.days.range(date.next()..).take(DAYS_KEPT);
        self.days = earlier.chain(later).map(|(&date, &record)| (date, record)).collect();
    }

    pub fn reopen(&mut self, date: Day) {
        self.days.remove(&date);
    }

    /// Takes the times of commands and prompts. One second is one action, since two files may hold
    /// the same history, and bash gives all its undated lines one time.
    pub fn survey(&mut self, actions: &[Stamp]) -> Counts {
        let count =
            |key: fn(&Stamp) -> i64| actions.iter().map(key).collect::<BTreeSet<_>>().len() as u32;
        let (actions, busy_hours) = (count(|it| it.unix), count(|it| it.clock_hour()));
        *self.surveyed.insert(Counts { actions, errors: 0, busy_hours })
    }

    /// What the days before `date` show; none while there is too little to go by.
    pub fn usual_before(&self, date: Day) -> Option<Counts> {
        let days = self.days.range(..date).rev().take(DAYS_MEASURED).map(|(_, it)| it.counts);
        let total = days.reduce(|total, day| total.merge(day, u32::saturating_add));
        total.filter(|it| it.busy_hours >= Counts::MIN_BUSY_HOURS).or(self.surveyed)
    }

    pub fn shares_on(&self, date: Day, rules: &Rules) -> Shares {
        match self.of(date) {
            _ if rules.textbook => None,
            Some(record) => record.shares,
            None => self.usual_before(date).map(Counts::shares),
        }
        .unwrap_or_default()
    }
}
