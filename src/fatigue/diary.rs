//! What is remembered of each day for the person's own reading. No score depends on it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Event, Fold, Score};
use crate::time::{DAY, Day, MINUTE, Seconds, Stamp, UnixTime};

/// A curve has a point for each slot this long.
pub const SLOT: Seconds = 30 * MINUTE;
pub const SLOTS_A_DAY: i32 = (DAY / SLOT) as i32;

pub type Diary = BTreeMap<Day, Entry>;

/// A reset starts the score's counts over, and not these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub date: Day,
    first: (UnixTime, i32),
    last: (UnixTime, i32),
    pub active: u32,
    pub longest: u32,
    pub breaks: u32,
    pub commands: u32,
    pub turns: u32,
    pub errors: u32,
    pub peak: Score,
    /// The curve's first slot, counted from the turn of the day. A long night runs on past its end.
    from: i32,
    /// The highest score before debt in each slot, or -1 if nobody was there.
    curve: Vec<i8>,
}

impl Entry {
    pub fn first_and_last(&self) -> [Stamp; 2] {
        [self.first, self.last].map(|(unix, utc_offset)| Stamp { unix, utc_offset })
    }

    /// The slots in which somebody was there, each with its score.
    pub fn curve(&self) -> impl Iterator<Item = (i32, Score)> {
        let slots = (self.from..).zip(&self.curve);
        slots.filter_map(|(slot, &score)| Some((slot, score.try_into().ok()?)))
    }

    fn plot(&mut self, at: Stamp, score: Score) {
        let slot = at.since_the_turn_of(self.date).div_euclid(SLOT) as i32;
        if self.curve.is_empty() {
            self.from = slot;
        }
        // After a flight west, the clock may show a time before the day began.
        while slot < self.from {
            self.curve.insert(0, -1);
            self.from -= 1;
        }
        let index = (slot - self.from) as usize;
        self.curve.resize(self.curve.len().max(index + 1), -1);
        self.curve[index] = self.curve[index].max(score as i8);
    }
}

impl Fold {
    /// The days of these events, which are in time order and have yet to be folded.
    pub fn into_diary(mut self, events: &[Event]) -> Diary {
        let mut diary = Diary::new();
        for events in events.chunk_by(|a, b| a.at.unix == b.at.unix) {
            let (second, before) = (self.present.second(events), self.present.day.as_ref());
            let stretch_before = before.map_or(0, |day| day.stretch);
            let gap = before.map_or(0, |day| day.gap_to_event(events[0].at.unix));
            self.advance(events);
            let (Some(at), Some(day)) = (second.at, &self.present.day) else { continue };

            let stamp = (at.unix, at.utc_offset);
            let entry = diary.entry(day.date).or_default();
            if entry.curve.is_empty() {
                (entry.date, entry.first) = (day.date, stamp);
            } else if gap > self.rules.idle_threshold {
                entry.breaks += 1;
            }
            entry.last = stamp;
            entry.active += day.stretch.saturating_sub(stretch_before);
            entry.longest = entry.longest.max(day.stretch.min(entry.active));
            entry.commands += second.tally.commands;
            entry.turns += second.tally.turns;
            entry.errors += second.tally.errors;
            entry.peak = entry.peak.max(day.peak);
            entry.plot(at, day.recent_scores.latest());
        }
        diary
    }
}
