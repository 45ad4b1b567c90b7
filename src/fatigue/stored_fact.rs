//! What the journal can say of the past in the place of its events.

use serde::{Deserialize, Serialize};

use super::{BodyClock, DaySummary, PaceCounts, PaceWeights};
use crate::time::{Day, UnixTime};

/// What is known of the past without its events: from an earlier format, or from the history of
/// other programs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StoredFact {
    Summary(DaySummary),
    /// What a day was scored with, by days whose events are gone.
    Scoring(Day, Scoring),
    BodyClock(KnownBodyClock),
    Pace(KnownPace),
}

/// What the score takes from the person's habits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    pub pace_weights: PaceWeights,
    /// The body clock's offset, in hours.
    pub offset: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownBodyClock {
    /// The days up to this one are in it already.
    pub through: Day,
    pub made: UnixTime,
    pub clock: BodyClock,
}

/// A stored pace, which serves until the days hold enough to go by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownPace {
    pub through: Day,
    pub made: UnixTime,
    pub counts: PaceCounts,
}

impl Scoring {
    /// Gives the key that decides between two scorings of one day. The greater serves.
    pub(super) fn rank(&self) -> (f64, f64, i32) {
        (self.pace_weights.actions, self.pace_weights.errors, self.offset)
    }
}

impl KnownBodyClock {
    /// Gives the key that decides between two body clocks. The greater serves.
    pub(super) fn rank(&self) -> (Day, UnixTime, [u32; 24]) {
        (self.through, self.made, self.clock.counters)
    }
}

impl KnownPace {
    /// Gives the key that decides between two paces. The greater serves.
    pub(super) fn rank(&self) -> (Day, UnixTime, PaceCounts) {
        (self.through, self.made, self.counts)
    }
}
