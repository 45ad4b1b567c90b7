//! The times at which input can bear on the hours. At any other time it is only time at the screen.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::attention::ATTENTION_SPAN;
use super::spans::{self, Span, Spans};
use super::{Event, HoursRules, Timesheet, ZONE_LASTS};
use crate::time::{Day, Seconds, UnixTime};

/// All that is within the idle threshold of some work, as that is before any correction.
pub struct NearWork {
    idle_threshold: Seconds,
    /// The stretches of work, earliest first.
    work: Vec<Span>,
}

impl NearWork {
    /// Gives the dates in UTC whose events decide what is near work on this one.
    pub fn dates_bearing_on(date: Day, rules: &HoursRules) -> RangeInclusive<Day> {
        let margin = rules.reach() + rules.idle_threshold;
        let earliest = date.start() - margin - ZONE_LASTS - ATTENTION_SPAN;
        Day::of(earliest)..=Day::of(date.next().start() + margin)
    }

    /// Goes through the events of these dates, which are in order, and keeps only a few days of
    /// them at a time.
    ///
    /// Fails if `events_on` does.
    pub fn on(
        dates: impl IntoIterator<Item = Day>,
        rules: &HoursRules,
        mut events_on: impl FnMut(Day) -> Result<Vec<Event>>,
    ) -> Result<Self> {
        let mut timesheet = Timesheet::new(rules);
        let mut work = Vec::new();
        let mut settled = 0;
        for date in dates {
            for event in events_on(date)? {
                timesheet.add_event(event);
            }
            timesheet.read_to(date.next().start() - 1, &mut Vec::new());
            let newly_settled = settled..timesheet.settled_through().max(settled);
            settled = newly_settled.end;
            work.extend(spans::stretches(&(timesheet.hours().work & Spans::from(newly_settled))));
            timesheet.forget_settled(settled);
        }
        work.extend(spans::stretches(&(timesheet.hours().work & Spans::from(settled..))));
        Ok(Self { idle_threshold: rules.idle_threshold, work })
    }

    pub fn holds(&self, time: UnixTime) -> bool {
        let next = self.work.partition_point(|stretch| stretch.end + self.idle_threshold < time);
        self.work.get(next).is_some_and(|stretch| stretch.start - self.idle_threshold <= time)
    }
}
