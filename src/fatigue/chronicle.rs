//! A day told minute by minute: the same fold, watched as it goes.

use serde::Serialize;

use super::{Band, Event, Fold, Kind, Part, Reading, Score};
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
    Rest,
    Reset,
    #[serde(untagged)]
    Mostly(Part),
}

#[derive(Default)]
struct Teller {
    samples: Vec<Sample>,
    changes: Vec<Change>,
    /// The reading at the last change, and the highest one since.
    since: Option<(Reading, Reading)>,
    rested: bool,
    was_reset: bool,
    last_event: Option<Stamp>,
}

/// Both take events in time order that `fold` has yet to take.
impl Chronicle {
    /// Tells the day that is open at `now`, up to then.
    pub fn so_far(day: Day, mut fold: Fold, events: &[Event], zone: &Zone, now: Stamp) -> Self {
        let mut teller = Teller::default();
        for second in events.chunk_by(|a, b| a.at.unix == b.at.unix) {
            teller.take(second, day, &mut fold, zone);
        }
        teller.finish(fold, now, zone)
    }

    /// None if the events have no such day.
    pub fn of_earlier(day: Day, mut fold: Fold, events: &[Event], zone: &Zone) -> Option<Self> {
        let mut teller = Teller::default();
        for second in events.chunk_by(|a, b| a.at.unix == b.at.unix) {
            if fold.date_of(second) > Some(day) {
                break;
            }
            teller.take(second, day, &mut fold, zone);
        }
        teller.last_event.map(|end| teller.finish(fold, end, zone))
    }
}

impl Sample {
    fn of(reading: &Reading) -> Self {
        Self { at: reading.at, score: reading.score, resting: reading.resting }
    }
}

impl Teller {
    /// Folds one second's events, and tells of them if they fall in `day`.
    fn take(&mut self, events: &[Event], day: Day, fold: &mut Fold, zone: &Zone) {
        let at = events[0].at;
        if fold.date_of(events).is_some() {
            self.sample_until(at.unix, fold, zone);
        }
        let before = fold.latest();
        fold.advance(events);
        let is_a_reset = events.iter().any(|event| event.kind == Kind::Reset);
        let counted = |&(date, time, _): &(Day, UnixTime, Score)| {
            date == day && (time == at.unix || is_a_reset)
        };
        let Some((date, time, raw)) = fold.latest().filter(counted) else { return };
        self.rested |= before.is_some_and(|(_, then, _)| time - then > fold.rules.idle_threshold);
        self.was_reset |= is_a_reset;
        // Most events move nothing, and a reading is the dear part.
        if before.is_none_or(|(then_date, _, then_raw)| (then_date, then_raw) != (date, raw)) {
            self.observe(fold.reading(at));
        }
        self.last_event = Some(at);
    }

    fn finish(mut self, fold: Fold, at: Stamp, zone: &Zone) -> Chronicle {
        let end = fold.reading(at);
        if self.last_event.is_some() {
            self.sample_until(at.unix, &fold, zone);
            self.samples.push(Sample::of(&end));
            self.observe(end.clone());
        }
        Chronicle { fold, end, samples: self.samples, changes: self.changes }
    }

    fn sample_until(&mut self, time: UnixTime, fold: &Fold, zone: &Zone) {
        while let Some(next) =
            self.samples.last().map(|it| it.at.unix + MINUTE).filter(|&it| it < time)
        {
            let reading = fold.reading(zone.stamp(next));
            self.samples.push(Sample::of(&reading));
            self.observe(reading);
        }
        // A break takes the score lowest in its last second.
        if self.samples.last().is_some_and(|sample| sample.resting && sample.at.unix < time - 1) {
            self.observe(fold.reading(zone.stamp(time - 1)));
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
