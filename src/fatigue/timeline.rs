//! A day told minute by minute: the same fold, watched as it goes.

use std::collections::VecDeque;

use serde::Serialize;

use super::{Band, Fold, Part, Reading, Score};
use crate::hours::Happening;
use crate::time::{Day, MINUTE, Seconds, Stamp};

/// A gradual rise is put down to the part that grew most in this long.
const RECENT: Seconds = 15 * MINUTE;

pub struct Timeline {
    /// The last reading: now for today, and at its last step for an earlier day.
    pub end: Reading,
    pub samples: Vec<Sample>,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
pub struct Sample {
    pub at: Stamp,
    pub score: Score,
    pub resting: bool,
}

#[derive(Serialize)]
pub struct Change {
    pub at: Stamp,
    /// The band that was left. It is `None` for the band that the day began in.
    pub from: Option<Band>,
    pub to: Band,
    pub score: Score,
    pub reason: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Start,
    Rest,
    Reset,
    #[serde(untagged)]
    Mostly(Part),
}

/// Watches the fold take a day's steps.
pub struct TimelineBuilder {
    day: Day,
    samples: Vec<Sample>,
    changes: Vec<Change>,
    /// The readings of the last few minutes, since the score last fell. They explain a change.
    recent: VecDeque<Reading>,
    rested: bool,
    was_reset: bool,
    /// The time and the score of the day's latest step.
    last_step: Option<(Stamp, Score)>,
}

impl Sample {
    fn of(reading: &Reading) -> Self {
        Self { at: reading.at, score: reading.score, resting: reading.resting }
    }
}

impl TimelineBuilder {
    pub fn of(day: Day) -> Self {
        Self {
            day,
            samples: Vec::new(),
            changes: Vec::new(),
            recent: VecDeque::new(),
            rested: false,
            was_reset: false,
            last_step: None,
        }
    }

    /// Folds a happening, and tells of it if it falls in the day.
    pub fn take(&mut self, fold: &mut Fold, happening: &Happening) {
        match (happening, self.last_step) {
            (Happening::Step(step), last_step) if step.day.date == self.day => {
                if let Some((last, _)) = last_step {
                    self.sample_until(Stamp { unix: step.at.unix, ..last }, fold);
                }
                let scored = fold.add_step(step);
                self.rested |= scored.ends_break;
                self.last_step = Some((step.at, scored.score));
                // Most steps move nothing, and a reading is the dear part.
                if last_step.is_none_or(|(_, score)| score != scored.score) {
                    self.observe(fold.reading(step.at));
                }
            }
            (&Happening::Reset(unix), Some((last, _))) => {
                let at = Stamp { unix, ..last };
                self.sample_until(at, fold);
                fold.take(happening);
                self.was_reset = true;
                self.observe(fold.reading(at));
            }
            _ => fold.take(happening),
        }
    }

    /// Ends the timeline at `at`, which is now for today, and the last step for an earlier day.
    pub fn finish(mut self, fold: &Fold, at: Stamp) -> Timeline {
        let end = fold.reading(at);
        if self.last_step.is_some() {
            self.sample_until(at, fold);
            self.samples.push(Sample::of(&end));
            self.observe(end.clone());
        }
        Timeline { end, samples: self.samples, changes: self.changes }
    }

    /// Samples each minute before `end`, in its zone.
    fn sample_until(&mut self, end: Stamp, fold: &Fold) {
        while let Some(last) = self.samples.last()
            && last.at.unix + MINUTE < end.unix
        {
            let reading = fold.reading(Stamp { unix: last.at.unix + MINUTE, ..end });
            self.samples.push(Sample::of(&reading));
            self.observe(reading);
        }
        // A break takes the score lowest in its last second.
        let last_second = Stamp { unix: end.unix - 1, ..end };
        if self.samples.last().is_some_and(|last| last.resting && last.at.unix < last_second.unix) {
            self.observe(fold.reading(last_second));
        }
    }

    /// Notes a change of band, if the reading shows one. A wobble at a boundary is not a change.
    fn observe(&mut self, reading: Reading) {
        self.rested |= reading.resting;
        match self.recent.back().zip(self.changes.last()) {
            None => {
                self.samples.push(Sample::of(&reading));
                self.note_change(&reading, Cause::Start);
            }
            Some((previous, last)) if has_left_band(last, &reading) => {
                let cause = if reading.band > last.to {
                    self.cause_of_rise(previous, &reading)
                } else {
                    self.cause_of_fall(previous, &reading)
                };
                self.note_change(&reading, cause);
            }
            Some(_) => {}
        }
        self.remember(reading);
        self.rested = false;
        self.was_reset = false;
    }

    fn remember(&mut self, reading: Reading) {
        if self.recent.back().is_some_and(|previous| previous.score > reading.score) {
            self.recent.clear();
        }
        self.recent.retain(|earlier| reading.at.unix - earlier.at.unix <= RECENT);
        self.recent.push_back(reading);
    }

    fn cause_of_rise(&self, previous: &Reading, reading: &Reading) -> Cause {
        if is_held(previous) {
            return Cause::Mostly(Part::UsualDay);
        }
        if has_hour_tipped(previous, reading) {
            return Cause::Mostly(Part::TimeOfDay);
        }
        Cause::Mostly(largest_rise(&self.recent[0], reading))
    }

    fn cause_of_fall(&self, previous: &Reading, reading: &Reading) -> Cause {
        if self.was_reset {
            return Cause::Reset;
        }
        if has_hour_tipped(reading, previous) {
            return Cause::Mostly(Part::TimeOfDay);
        }
        if self.rested { Cause::Rest } else { Cause::Mostly(largest_rise(reading, previous)) }
    }

    fn note_change(&mut self, reading: &Reading, reason: Cause) {
        self.changes.push(Change {
            at: reading.at,
            from: self.changes.last().map(|last| last.to),
            to: reading.band,
            score: reading.score,
            reason,
        });
    }
}

fn has_left_band(last: &Change, reading: &Reading) -> bool {
    // A score that is held lies at the edge of its band, but does not waver there.
    let has_come_to_be_held = last.to == Band::Dead && is_held(reading);
    has_come_to_be_held || last.to.is_left_for_good(last.from, reading.band, reading.score)
}

/// Says whether the score is being kept out of the dead band, because the day is a usual one.
fn is_held(reading: &Reading) -> bool {
    reading.points_of(Part::UsualDay) < 0
}

/// Says whether the turn of an hour makes most of the difference between two readings in a row.
/// At any other time, the points for the time of day only follow the others.
fn has_hour_tipped(lower: &Reading, higher: &Reading) -> bool {
    let other_rise = rise_of(largest_rise(lower, higher), lower, higher);
    higher.terms.night_percent > lower.terms.night_percent
        && rise_of(Part::TimeOfDay, lower, higher) >= other_rise
}

fn largest_rise(from: &Reading, to: &Reading) -> Part {
    let parts = Part::ALL.into_iter();
    let causes = parts.filter(|part| !matches!(part, Part::TimeOfDay | Part::Cap | Part::UsualDay));
    causes.rev().max_by_key(|&part| rise_of(part, from, to)).expect("there are parts")
}

fn rise_of(part: Part, from: &Reading, to: &Reading) -> i64 {
    to.points_of(part) - from.points_of(part)
}
