//! Takes the events in time order, closing days as it goes.

use serde::{Deserialize, Serialize};

use super::body_clock::Hours;
use super::work_day::WorkDay;
use super::{BodyClock, DayRecord, Event, History, Kind, Present, Records, Rules, Score};
use crate::time::{Day, Stamp, UnixTime};

/// What closed days leave behind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Past {
    pub history: History,
    pub body_clock: BodyClock,
    /// A day that is reopened only loses its record, so no copy of these is ever needed.
    #[serde(skip)]
    pub records: Records,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DaySummary {
    pub date: Day,
    pub peak: Score,
    pub hours: Hours,
    /// None if version 0.1 closed it.
    pub record: Option<DayRecord>,
}

/// The end of a day: a fold can start again from here without the events before it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Closing {
    /// When the next day's first event came.
    pub at: UnixTime,
    pub summary: DaySummary,
    #[serde(rename = "walk")]
    pub present: Present,
}

#[derive(Clone, Debug)]
pub struct Fold {
    pub present: Present,
    pub past: Past,
    pub rules: Rules,
    /// The body clock's offset in force, in hours.
    pub offset: i32,
    /// The days that this fold has closed.
    pub closings: Vec<Closing>,
}

impl Closing {
    pub fn last_event(&self) -> Option<UnixTime> {
        self.present.last_event()
    }
}

impl Past {
    /// Closing a day a second time changes nothing.
    pub fn close(&mut self, day: &DaySummary) {
        self.history.close(day.date, day.peak);
        self.body_clock.learn(day.date, day.hours);
        if let Some(record) = day.record {
            self.records.close(day.date, record);
        }
    }

    /// Closes a day whose time off has lasted until `now`.
    pub(super) fn end(&mut self, day: &WorkDay, now: UnixTime) -> DaySummary {
        // Without the shares that it had, a day's peak cannot be worked out again.
        let had_other_shares = self.records.of(day.date).is_some_and(|it| it.shares.is_none());
        let filed = if had_other_shares { self.history.peak_on(day.date) } else { None };
        let (counts, time_off) = (day.counts, Some(now - day.last_event));
        let record = Some(DayRecord { counts, shares: Some(day.shares), time_off });
        let summary = DaySummary {
            date: day.date,
            peak: filed.unwrap_or(day.peak),
            hours: day.hours,
            record,
        };
        self.close(&summary);
        summary
    }

    pub fn offset(&self, rules: &Rules) -> i32 {
        rules.chrono_offset.unwrap_or_else(|| self.body_clock.rhythm().offset().unwrap_or(0))
    }
}

impl Fold {
    pub fn new(past: Past, rules: Rules) -> Self {
        let offset = past.offset(&rules);
        Self { present: Present::default(), past, rules, offset, closings: Vec::new() }
    }

    /// Takes events in time order, and all of a second's events in one call.
    pub fn advance(&mut self, events: &[Event]) {
        // Within a second, only which side of a reset an event arrived on can matter.
        let simultaneous = |a: &Event, b: &Event| a.at.unix == b.at.unix && a.kind != Kind::Reset;
        for events in events.chunk_by(simultaneous) {
            self.count(events);
            if let ([.., Event { kind: Kind::Reset, .. }], Some(day)) =
                (events, &mut self.present.day)
            {
                day.reset();
            }
        }
    }

    /// The day that one second's events would fall in; none if they would not count.
    pub(super) fn date_of(&self, events: &[Event]) -> Option<Day> {
        let at = self.present.second(events).at?;
        Some(self.present.day.as_ref().map_or(at.waking_day(), |day| {
            day.successor(at, day.gap_to_event(at.unix)).map_or(day.date, |next| next.date)
        }))
    }

    /// The open day's date, the time of its last event, and the raw score then.
    pub(super) fn latest(&self) -> Option<(Day, UnixTime, Score)> {
        self.present.day.as_ref().map(|day| (day.date, day.last_event, day.recent_scores.latest()))
    }

    /// The time of today's first event, or `now` if there has been none.
    pub fn today_began(&self, now: Stamp) -> UnixTime {
        match &self.present.day {
            Some(day) if !day.has_ended_by(now) => day.first_event,
            _ => now.unix,
        }
    }

    /// When the latest gap, which may still be going on, grew long enough to be a break.
    pub fn latest_break(&self, now: UnixTime) -> Option<UnixTime> {
        let (day, threshold) = (self.present.day.as_ref()?, self.rules.idle_threshold);
        match day.gap_to_look(now) {
            idle if idle > threshold => Some(now - idle + threshold),
            _ => day.last_break,
        }
    }

    /// The offset that the last event had.
    pub fn utc_offset(&self) -> Option<i32> {
        self.present.day.as_ref().map(|day| day.utc_offset)
    }

    pub fn open_peak(&self) -> Option<(Day, Score)> {
        self.present.day.as_ref().map(|day| (day.date, day.peak))
    }

    fn count(&mut self, events: &[Event]) {
        let second = self.present.second(events);
        let Some(at) = second.at else { return };
        self.turn_the_day(at);
        let body_hour = self.body_hour(at);
        let day = self.present.day.get_or_insert_with(|| WorkDay::beginning(at));
        if day.closed {
            return;
        }
        if day.first_event == at.unix {
            day.shares = self.past.records.shares_on(day.date, &self.rules);
        }
        day.add(&second, at, body_hour, &self.rules);
        self.present.attend_to(&second, at.unix);
    }

    fn turn_the_day(&mut self, at: Stamp) {
        let Some(day) = &mut self.present.day else { return };
        let Some(successor) = day.successor(at, day.gap_to_event(at.unix)) else { return };
        if !day.closed {
            day.closed = true;
            let summary = self.past.end(day, at.unix);
            self.offset = self.past.offset(&self.rules);
            self.closings.push(Closing { at: at.unix, summary, present: self.present.clone() });
        }
        self.present.day = Some(successor);
    }

    pub(super) fn body_hour(&self, at: Stamp) -> usize {
        (at.hour() as i64 - i64::from(self.offset)).rem_euclid(24) as usize
    }
}
