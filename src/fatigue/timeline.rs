//! A day told minute by minute: the same fold, watched as it goes.

use serde::Serialize;

use super::{Band, Event, Fold, Kind, Part, Reading, Score};
use crate::time::{Day, MINUTE, Stamp, UnixTime, Zone};

pub struct Timeline {
    /// The fold at the end of the telling.
    pub fold: Fold,
    /// For today that is now, and for an earlier day its last event.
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

/// Watches the fold take a day's events.
pub struct TimelineBuilder<'a> {
    day: Day,
    zone: &'a Zone,
    samples: Vec<Sample>,
    changes: Vec<Change>,
    /// The reading at the last change, and the highest one since.
    since: Option<(Reading, Reading)>,
    rested: bool,
    was_reset: bool,
    /// The time and the raw score of the day's latest counted event.
    last_step: Option<(Stamp, Score)>,
}

impl Sample {
    fn of(reading: &Reading) -> Self {
        Self { at: reading.at, score: reading.score, resting: reading.resting }
    }
}

impl<'a> TimelineBuilder<'a> {
    pub fn of(day: Day, zone: &'a Zone) -> Self {
        let (samples, changes) = (Vec::new(), Vec::new());
        Self {
            day,
            zone,
            samples,
            changes,
            since: None,
            rested: false,
            was_reset: false,
            last_step: None,
        }
    }

    /// Folds one second's events, and tells of them if they fall in the day.
    pub fn take(&mut self, fold: &mut Fold, events: &[Event]) {
        self.sample_until(events[0].at.unix, fold);
        let step = fold.advance(events).filter(|step| step.date == self.day);
        let is_a_reset = events.iter().any(|event| event.kind == Kind::Reset);
        // Most events move nothing, and a reading is the dear part.
        let latest = step.as_ref().map(|step| (step.at, step.raw));
        let has_moved = latest.is_some_and(|new| self.last_step.is_none_or(|old| old.1 != new.1));
        self.last_step = latest.or(self.last_step);
        let Some((last, _)) = self.last_step else { return };
        self.rested |= step.is_some_and(|step| step.ends_a_break);
        self.was_reset |= is_a_reset;
        if has_moved || is_a_reset {
            self.observe(fold.reading(Stamp { unix: events[0].at.unix, ..last }));
        }
    }

    /// `at` is now, or for an earlier day its last event.
    pub fn finish(mut self, fold: Fold, at: Stamp) -> Timeline {
        let end = fold.reading(at);
        if self.last_step.is_some() {
            self.sample_until(at.unix, &fold);
            self.samples.push(Sample::of(&end));
            self.observe(end.clone());
        }
        Timeline { fold, end, samples: self.samples, changes: self.changes }
    }

    fn sample_until(&mut self, time: UnixTime, fold: &Fold) {
        while let Some(next) =
            self.samples.last().map(|it| it.at.unix + MINUTE).filter(|&it| it < time)
        {
            let reading = fold.reading(self.zone.stamp(next));
            self.samples.push(Sample::of(&reading));
            self.observe(reading);
        }
        // A break takes the score lowest in its last second.
        if self.samples.last().is_some_and(|sample| sample.resting && sample.at.unix < time - 1) {
            self.observe(fold.reading(self.zone.stamp(time - 1)));
        }
    }

    /// Changes are damped as moments are, so that a wobble is not news.
    fn observe(&mut self, reading: Reading) {
        self.rested |= reading.resting;
        let reason = match (&mut self.since, self.changes.last()) {
            (Some((at_change, highest)), Some(last)) => {
                if !last.to.is_left_for_good(last.from, reading.band, reading.score) {
                    if reading.score >= highest.score {
                        (*highest, self.rested, self.was_reset) = (reading, false, false);
                    }
                    return;
                }
                match reading.band > last.to {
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

fn largest_rise(from: &Reading, to: &Reading) -> Cause {
    let rise = |&part: &Part| to.points_of(part) - from.points_of(part);
    Cause::Mostly(Part::ALL.into_iter().rev().max_by_key(rise).unwrap_or(Part::Time))
}
