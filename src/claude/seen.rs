//! Which entries have been read before. A resume or a compaction repeats them in the same file.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::time::{HOUR, UnixTime};

/// Only this many are remembered between refreshes, so that a cursor stays small.
const RECENT_KEPT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sighting {
    First,
    Again,
    /// Older than anything remembered: a repeat, or else a timestamp that stepped far back.
    Unsure,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seen {
    recent: VecDeque<(UnixTime, u64)>,
    #[serde(skip)]
    all: BTreeSet<u64>,
    #[serde(skip)]
    forgotten_before: UnixTime,
}

impl Seen {
    /// Takes up what an earlier refresh remembered.
    pub fn recall(&mut self, now: UnixTime) {
        self.all = self.recent.iter().map(|&(_, id)| id).collect();
        let oldest = self.recent.iter().map(|&(time, _)| time).min();
        // A time in the future was written under a wrong clock, and says nothing about order.
        let is_telling = |&oldest: &UnixTime| self.recent.len() == RECENT_KEPT && oldest <= now;
        self.forgotten_before = oldest.filter(is_telling).unwrap_or(0);
    }

    pub fn sight(&mut self, time: UnixTime, id: u64) -> Sighting {
        if !self.all.insert(id) {
            return Sighting::Again;
        }
        if time < self.forgotten_before {
            return Sighting::Unsure;
        }
        if self.recent.len() == RECENT_KEPT {
            // One dated by a clock that was ahead would never look too old, so it stays if it can.
            let is_past = |&(then, _): &(UnixTime, u64)| then <= time + HOUR;
            self.recent
                .remove(self.recent.iter().take(RECENT_KEPT / 2).position(is_past).unwrap_or(0));
        }
        self.recent.push_back((time, id));
        Sighting::First
    }
}
