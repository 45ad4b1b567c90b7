//! Which entries have been read before. A resume or a compaction repeats them in the same file.

use std::collections::{HashSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::time::{HOUR, UnixTime};

/// Only this many are remembered between refreshes, so that a session's stored state stays small.
const RECENT_KEPT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeenBefore {
    First,
    Again,
    /// It is no newer than an entry that has been forgotten. It may be a copy, or the clock may
    /// have been set back.
    Unsure,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    recent: VecDeque<(UnixTime, u64)>,
    /// The latest time among the entries that have left `recent`.
    forgotten_until: Option<UnixTime>,
    #[serde(skip)]
    all: HashSet<u64>,
    /// What `forgotten_until` was when this refresh began; `all` has everything since.
    #[serde(skip)]
    horizon: Option<UnixTime>,
}

impl Seen {
    /// Takes up what an earlier refresh remembered.
    pub fn recall(&mut self, now: UnixTime) {
        self.all = self.recent.iter().map(|&(_, id)| id).collect();
        // A time in the future was written under a wrong clock, and says nothing about order.
        self.forgotten_until = self.forgotten_until.filter(|&time| time <= now);
        self.horizon = self.forgotten_until;
    }

    /// Says whether the entry has been read before, and remembers it.
    pub fn check(&mut self, time: UnixTime, id: u64) -> SeenBefore {
        if !self.all.insert(id) {
            return SeenBefore::Again;
        }
        if Some(time) <= self.horizon {
            return SeenBefore::Unsure;
        }
        if self.recent.len() == RECENT_KEPT {
            self.forget_one(time);
        }
        self.recent.push_back((time, id));
        SeenBefore::First
    }

    /// Drops the entries before `time`. A copy of one is then `Unsure`.
    pub fn forget_before(&mut self, time: UnixTime) {
        self.recent.retain(|&(at, _)| at >= time);
        self.forgotten_until = self.forgotten_until.max(Some(time));
    }

    /// Makes room in a full `recent` for an entry of this time.
    fn forget_one(&mut self, time: UnixTime) {
        // An entry dated in the future would look new again once forgotten, so others go first.
        let mut older_half = self.recent.iter().take(RECENT_KEPT / 2);
        let index = older_half.position(|&(then, _)| then <= time + HOUR).unwrap_or(0);
        let (forgotten, _) = self.recent.remove(index).expect("the list is full");
        self.forgotten_until = self.forgotten_until.max(Some(forgotten));
    }
}
