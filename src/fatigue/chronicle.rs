//! A day told minute by minute: the same fold, watched as it goes.

use serde::Serialize;

use super::{Band, Event, Fold, Kind, Reading, Score};
use crate::time::{Day, MINUTE, Stamp, UnixTime, Zone};

pub struct Chronicle {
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
    Time,
    Actions,
    Length,
    Errors,
    Reps,
    TimeOfDay,
    Debt,
    Rest,
    Reset,
}

#[derive(Default)]
struct Teller {
    samples: Vec<Sample>,
    changes: Vec<Change>,
    /// The reading at the last change, and the highest one since.
    since: Option<(Reading, Reading)>,
    rested: bool,
    was_reset: bool,
}

impl Chronicle {
    /// Tells `day`, from events in time order that `fold` has yet to take. `until` carries the
    /// telling on past the last event.
    pub fn of(
        day: Day,
        mut fold: Fold,
        events: &[Event],
        zone: &Zone,
        until: Option<Stamp>,
    ) -> Option<Self> {
        let mut teller = Teller::default();
        let mut last: Option<Stamp> = None;
        for events in events.chunk_by(|a, b| a.at.unix == b.at.unix) {
            let at = events[0].at;
            let date = fold.date_of(events);
            if until.is_none() && date > Some(day) {
                break;
            }
            if date.is_some() {
                teller.sample_until(at.unix, &fold, zone);
            }
            let before = fold.latest();
            fold.advance(events);
            let is_a_reset = events.iter().any(|event| event.kind == Kind::Reset);
            let Some((date, time, raw)) = fold
                .latest()
                .filter(|&(date, time, _)| date == day && (time == at.unix || is_a_reset))
            else {
                continue;
            };
            teller.rested |=
                before.is_some_and(|(_, then, _)| time - then > fold.rules.idle_threshold);
            teller.was_reset |= is_a_reset;
            // Most events move nothing, and a reading is the dear part.
            if before.is_none_or(|(then_date, _, then_raw)| (then_date, then_raw) != (date, raw)) {
                teller.observe(fold.reading(at));
            }
            last = Some(at);
        }
        let end = fold.reading(until.or(last)?);
        if last.is_some() {
            teller.sample_until(end.at.unix, &fold, zone);
            teller.samples.push(Sample::of(&end));
            teller.rested |= end.resting;
            teller.observe(end.clone());
        }
        Some(Self { fold, end, samples: teller.samples, changes: teller.changes })
    }
}

impl Sample {
    fn of(reading: &Reading) -> Self {
        Self { at: reading.at, score: reading.score, resting: reading.resting }
    }
}

impl Teller {
    fn sample_until(&mut self, time: UnixTime, fold: &Fold, zone: &Zone) {
        while let Some(next) =
            self.samples.last().map(|it| it.at.unix + MINUTE).filter(|&it| it < time)
        {
            self.samples.push(Sample::of(&fold.reading(zone.stamp(next))));
        }
    }

    /// Changes are damped as moments are, so that a wobble is not news.
    fn observe(&mut self, reading: Reading) {
        let cause = match (&mut self.since, self.changes.last()) {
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
        let from = self.changes.last().map(|last| last.to);
        self.changes.push(Change {
            at: reading.at,
            from,
            to: reading.band,
            score: reading.score,
            reason: cause,
        });
        (self.since, self.rested, self.was_reset) =
            (Some((reading.clone(), reading)), false, false);
    }
}

fn largest_rise(from: &Reading, to: &Reading) -> Cause {
    let rises = from
        .parts()
        .into_iter()
        .zip(to.parts())
        .map(|((cause, then), (_, now))| (cause, now - then));
    rises.rev().max_by_key(|&(_, rise)| rise).map_or(Cause::Time, |(cause, _)| cause)
}

impl Reading {
    /// What the score is made of. They add up to it, or to more if it is capped.
    pub fn parts(&self) -> [(Cause, i64); 7] {
        let terms = &self.terms;
        let points = i64::from(terms.points());
        [
            (Cause::Time, terms.time.into()),
            (Cause::Actions, terms.actions.into()),
            (Cause::Length, terms.length.into()),
            (Cause::Errors, terms.errors.into()),
            (Cause::Reps, terms.reps.into()),
            (Cause::TimeOfDay, points.saturating_mul(terms.night_percent.into()) / 100 - points),
            (Cause::Debt, self.debt.into()),
        ]
    }
}
