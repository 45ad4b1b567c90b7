//! Places from which the fold can resume, so that a prompt's cost does not grow with age.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::fatigue::{Closing, DaySummary, Event, Past, Present, Rules};
use crate::time::{DAY, Day, UnixTime};

/// More than one, so that the right one is still there after the clock has jumped and come back.
const CLOSINGS_KEPT: usize = 3;
const UNFILED_DAYS_KEPT: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    /// In the order they were made.
    closings: Vec<Closing>,
    /// For the closings that a late report could still change.
    reopenable: Vec<Basis>,
    /// Closed days that `history` or `chrono` could not take yet.
    pub unfiled: Vec<DaySummary>,
    pub progress: Option<Progress>,
}

/// What a day was closed on.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Basis {
    /// From the closing before to this one.
    pub span: Range<UnixTime>,
    /// How many the journal held in that span.
    pub events: usize,
    pub past_before: Past,
}

/// Takes reopened days out of the past again.
pub struct Undo {
    before: Past,
    after: Past,
    dates: Vec<Day>,
}

/// A fold part of the way through the open day.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Version 0.1 did not count a day's busy hours, and passes over `here`.
    pub has_every_count: bool,
    pub premises: Premises,
    #[serde(rename = "walk")]
    pub present: Present,
    /// Every event up to this second is in `present`; one more arriving for then voids it.
    pub through: UnixTime,
    /// How many bytes of each journal file have been read.
    pub offsets: BTreeMap<Day, u64>,
    /// What each file looked like at its offset.
    pub anchors: BTreeMap<Day, u64>,
    /// Journal lines that were read but are dated after `through`.
    pub pending: String,
}

/// Everything but events that a fold depends on.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Premises {
    pub closed_at: Option<UnixTime>,
    pub rules: Rules,
    pub body_clock_offset: i32,
}

impl Checkpoint {
    /// A closing dated in the future was made under another clock, and does not hold under this one.
    pub fn latest_closing(&self, now: UnixTime) -> Option<&Closing> {
        self.closings.iter().filter(|it| it.at <= now).max_by_key(|it| it.last_event())
    }

    /// No report can be late enough to change this one.
    pub fn latest_final_closing(&self, now: UnixTime) -> Option<&Closing> {
        self.latest_closing(now - DAY - 1)
    }

    /// The time in which one more event would reopen a day.
    pub fn reopenable_span(&self, now: UnixTime) -> Option<Range<UnixTime>> {
        let spans = self.reopenable.iter().filter(|it| it.is_recent(now)).map(|it| it.span.clone());
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    /// Reopens the first day that has gained events since it closed, and those after it. One that
    /// has lost events stays as it was filed.
    pub fn reopen_days_that_grew(&mut self, events: &[Event], now: UnixTime) -> Option<Undo> {
        let has_grown = |it: &Basis| it.is_recent(now) && count_in(events, &it.span) > it.events;
        let first = self.reopenable.iter().position(has_grown)?;
        let Basis { span, past_before: before, .. } = self.reopenable.drain(first..).next()?;
        let (mut after, mut dates) = (before.clone(), Vec::new());
        for closing in self.closings.extract_if(.., |it| (span.end..=now).contains(&it.at)) {
            after.close(&closing.summary);
            dates.push(closing.summary.date);
            self.unfiled.retain(|day| *day != closing.summary);
        }
        Some(Undo { before, after, dates })
    }

    pub fn has_a_day_closed_early(&self, now: UnixTime) -> bool {
        self.closings.iter().any(|it| was_early(it, now))
    }

    pub fn reopen_days_closed_early(&mut self, now: UnixTime) {
        self.closings.retain(|it| !was_early(it, now));
    }

    pub fn add_closings(&mut self, closings: &[Closing], bases: &[Basis], now: UnixTime) {
        self.closings.extend_from_slice(closings);
        self.closings.drain(..self.closings.len().saturating_sub(CLOSINGS_KEPT));
        self.reopenable.extend_from_slice(bases);
        self.reopenable.retain(|it| it.is_recent(now));
        self.unfiled.extend(closings.iter().map(|closing| closing.summary));
        self.unfiled.drain(..self.unfiled.len().saturating_sub(UNFILED_DAYS_KEPT));
    }
}

impl Basis {
    fn is_recent(&self, now: UnixTime) -> bool {
        (now - DAY..=now).contains(&self.span.end)
    }
}

impl Undo {
    /// A part that anything else has changed since, such as a bootstrap, stays as it is.
    pub fn apply(&self, past: &mut Past) {
        self.dates.iter().for_each(|&date| past.records.reopen(date));
        if past.history == self.after.history {
            past.history.clone_from(&self.before.history);
        }
        if past.body_clock == self.after.body_clock {
            past.body_clock.clone_from(&self.before.body_clock);
        }
    }
}

/// Someone is at work between the day's last event and its closing, so that clock was ahead.
fn was_early(closing: &Closing, now: UnixTime) -> bool {
    closing.at > now && closing.last_event() <= Some(now)
}

pub fn count_in(events: &[Event], span: &Range<UnixTime>) -> usize {
    events.iter().filter(|event| span.contains(&event.at.unix)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A final day's journal may be pruned, so it must never be one that could reopen.
    #[test]
    fn a_closed_day_can_reopen_for_24_hours_and_is_final_from_the_next_second() {
        let at = 10 * DAY;
        let closing = Closing { at, ..Closing::default() };
        let basis = Basis { span: at - DAY..at, ..Basis::default() };
        let mut checkpoint = Checkpoint::default();
        checkpoint.add_closings(&[closing], &[basis], at);

        let reopenable_and_final = |now| {
            (checkpoint.reopenable_span(now), checkpoint.latest_final_closing(now).map(|it| it.at))
        };
        assert_eq!(reopenable_and_final(at), (Some(at - DAY..at), None));
        assert_eq!(reopenable_and_final(at + DAY), (Some(at - DAY..at), None));
        assert_eq!(reopenable_and_final(at + DAY + 1), (None, Some(at)));
    }
}
