//! A day told minute by minute: the same fold, watched as it goes.

use serde::Serialize;

use super::{Band, Fold, Part, Reading, Score};
use crate::hours::Happening;
use crate::time::{Day, MINUTE, Stamp};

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
    since: Option<SinceChange>,
    rested: bool,
    was_reset: bool,
    /// The time and the score of the day's latest step.
    last_step: Option<(Stamp, Score)>,
}

/// The readings that explain the next change of band.
struct SinceChange {
    at_change: Reading,
    highest: Reading,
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
            since: None,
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
        let Some((since, last)) = self.since.as_mut().zip(self.changes.last()) else {
            self.samples.push(Sample::of(&reading));
            self.note_change(reading, Cause::Start);
            return;
        };
        if !has_left_band(last, &reading) {
            if reading.score >= since.highest.score {
                since.highest = reading;
                self.rested = false;
                self.was_reset = false;
            }
            return;
        }
        let has_risen = reading.band > last.to;
        let cause = if has_risen && is_held(&since.highest) {
            Cause::Mostly(Part::UsualDay)
        } else if has_risen {
            largest_rise(&since.at_change, &reading)
        } else if self.was_reset {
            Cause::Reset
        } else if self.rested {
            Cause::Rest
        } else {
            largest_rise(&reading, &since.highest)
        };
        self.note_change(reading, cause);
    }

    fn note_change(&mut self, reading: Reading, reason: Cause) {
        self.changes.push(Change {
            at: reading.at,
            from: self.changes.last().map(|last| last.to),
            to: reading.band,
            score: reading.score,
            reason,
        });
        self.since = Some(SinceChange { at_change: reading.clone(), highest: reading });
        self.rested = false;
        self.was_reset = false;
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

fn largest_rise(from: &Reading, to: &Reading) -> Cause {
    let causes = Part::ALL.into_iter().filter(|part| !matches!(part, Part::Cap | Part::UsualDay));
    let largest = causes.rev().max_by_key(|&part| to.points_of(part) - from.points_of(part));
    Cause::Mostly(largest.expect("there are parts"))
}
