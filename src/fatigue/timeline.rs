//! A day told minute by minute: the same fold, watched as it goes.

use serde::Serialize;

use super::{Band, Fold, Part, Reading, Score};
use crate::hours::Happening;
use crate::time::{Day, MINUTE, Stamp};

pub struct Timeline {
    /// For today that is now, and for an earlier day its last step.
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
    /// None for the band that the day began in.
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
    /// The reading at the last change, and the highest one since.
    since: Option<(Reading, Reading)>,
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
                self.rested |= scored.ends_a_break;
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

    /// `at` is now, or for an earlier day its last step.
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

    /// Changes are damped as moments are, so that a wobble is not news.
    fn observe(&mut self, reading: Reading) {
        self.rested |= reading.resting;
        let reason = match (&mut self.since, self.changes.last()) {
            (Some((at_change, highest)), Some(last)) => {
                // A score that is held lies at the edge of its band, but does not waver there.
                let has_come_to_be_held = last.to == Band::Dead && is_held(&reading);
                if !has_come_to_be_held
                    && !last.to.is_left_for_good(last.from, reading.band, reading.score)
                {
                    if reading.score >= highest.score {
                        (*highest, self.rested, self.was_reset) = (reading, false, false);
                    }
                    return;
                }
                match reading.band > last.to {
                    true if is_held(highest) => Cause::Mostly(Part::UsualDay),
                    true => largest_rise(at_change, &reading),
                    false if self.was_reset => Cause::Reset,
                    false if self.rested => Cause::Rest,
                    false => largest_rise(&reading, highest),
                }
            }
            _ => {
                self.samples.push(Sample::of(&reading));
                Cause::Start
            }
        };
        let (from, to) = (self.changes.last().map(|last| last.to), reading.band);
        self.changes.push(Change { at: reading.at, from, to, score: reading.score, reason });
        (self.since, self.rested, self.was_reset) =
            (Some((reading.clone(), reading)), false, false);
    }
}

fn is_held(reading: &Reading) -> bool {
    reading.points_of(Part::UsualDay) < 0
}

fn largest_rise(from: &Reading, to: &Reading) -> Cause {
    let causes = Part::ALL.into_iter().filter(|part| !matches!(part, Part::Cap | Part::UsualDay));
    let largest = causes.rev().max_by_key(|&part| to.points_of(part) - from.points_of(part));
    Cause::Mostly(largest.expect("there are parts"))
}
