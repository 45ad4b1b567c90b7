//! All that is kept of a day: what `days` shows, and what later days are scored by.

use serde::{Deserialize, Serialize};

use super::body_clock::ClockHours;
use super::{Burden, Curve, PaceCounts, SLOT, Score, ScoredStep};
use crate::hours::Step;
use crate::time::{Day, HOUR, Seconds, Stamp, UnixTime};

/// One day's figures. A reset starts the score's counts over, and leaves these alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DaySummary {
    pub date: Day,
    /// The first and the last active moment. It is `None` if nothing but the peak is known.
    span: Option<[(UnixTime, i32); 2]>,
    pub active: u32,
    /// The part of that after the hour for stopping.
    pub late: u32,
    pub call_minutes: u32,
    pub longest: u32,
    pub breaks: u32,
    pub commands: u32,
    pub turns: u32,
    pub errors: u32,
    /// The clock hours that hold a command or a turn.
    pub busy_hours: u32,
    /// The highest that the day's own score was, before debt.
    pub peak: Score,
    /// The highest that the score was while the person was at work.
    pub highest: Score,
    /// The hours of the clock in which the person was at work.
    pub hours: ClockHours,
    pub curve: Curve,
    /// When its line in the journal is dated, if the day's events are gone.
    pub stored_at: Option<UnixTime>,
}

impl DaySummary {
    pub fn empty(date: Day) -> Self {
        Self { date, ..Self::default() }
    }

    pub fn first_and_last(&self) -> Option<[Stamp; 2]> {
        Some(self.span?.map(|(unix, utc_offset)| Stamp { unix, utc_offset }))
    }

    /// Stretches the day to take in this instant.
    pub fn include(&mut self, at: Stamp) {
        let at = (at.unix, at.utc_offset);
        let [first, last] = self.span.unwrap_or([at; 2]);
        self.span = Some([first.min(at), last.max(at)]);
    }

    pub fn counts(&self) -> PaceCounts {
        let actions = self.commands.saturating_add(self.turns);
        PaceCounts { actions, errors: self.errors, busy_hours: self.busy_hours }
    }

    pub(super) fn add(&mut self, step: &Step, scored: &ScoredStep) {
        if scored.ends_break && self.span.is_some() {
            self.breaks += 1;
        }
        self.include(step.at);
        self.hours.insert(step.at.hour());
        self.active += step.worked_seconds;
        self.late += scored.late_seconds;
        // A stretch can have begun on the day before.
        self.longest = self.longest.max(scored.stretch.min(self.active));

        let counts = &step.actions.counts;
        self.call_minutes += counts.call_minutes;
        self.commands += counts.commands;
        self.turns += counts.turns;
        self.errors += counts.errors;

        self.peak = self.peak.max(scored.raw);
        self.highest = self.highest.max(scored.score);
        let slot = step.at.since_turn_of(self.date).div_euclid(SLOT);
        self.curve.plot(slot as i32, scored.score);
    }

    /// Turns the scores of a stored day, which were kept without their debt, into whole ones.
    pub(super) fn add_burden(&mut self, burden: &Burden) {
        self.highest = burden.score(self.peak, self.peak);
        let mut peak_so_far = 0;
        for (slot, raw) in std::mem::take(&mut self.curve).points() {
            peak_so_far = raw.max(peak_so_far);
            self.curve.plot(slot, burden.score(raw, peak_so_far));
        }
    }

    /// Says whether the day had an hour of work. A day that is known only by its peak counts if
    /// that is above zero.
    pub fn is_day_at_work(&self) -> bool {
        Seconds::from(self.active) >= HOUR || self.span.is_none() && self.peak > 0
    }

    /// Merges in another account of the same day. Either may lack something, so each figure becomes
    /// the larger of the two.
    pub fn merge(&mut self, other: &Self) {
        for at in other.first_and_last().into_iter().flatten() {
            self.include(at);
        }
        self.active = self.active.max(other.active);
        self.call_minutes = self.call_minutes.max(other.call_minutes);
        self.late = self.late.max(other.late);
        self.longest = self.longest.max(other.longest);
        self.breaks = self.breaks.max(other.breaks);
        self.commands = self.commands.max(other.commands);
        self.turns = self.turns.max(other.turns);
        self.errors = self.errors.max(other.errors);
        self.busy_hours = self.busy_hours.max(other.busy_hours);
        self.peak = self.peak.max(other.peak);
        self.highest = self.highest.max(other.highest);
        self.hours.add(other.hours);
        for (slot, score) in other.curve.points() {
            self.curve.plot(slot, score);
        }
        self.stored_at = self.stored_at.max(other.stored_at);
    }
}
