//! What the journal holds. The fold needs nothing else.

use serde::{Deserialize, Serialize};

use super::{BodyClock, DaySummary, Event, PaceCounts, PaceWeights};
use crate::time::{Day, Seconds, Stamp, UnixTime};

/// One line of the journal.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Event(Event),
    Correction(Correction),
    /// It is boxed because it is large and rare.
    StoredFact(Stamp, Box<StoredFact>),
}

/// What the person says of a time, whatever was recorded.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// The start of its span.
    pub at: Stamp,
    pub is_remote: bool,
    pub claim: Claim,
    pub made: UnixTime,
    /// Of two that were made in one second, the later has the greater id.
    pub id: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Worked(Seconds),
    Rested(Seconds),
    /// With the keys of the events of its own second that came before it.
    Reset(Vec<u32>),
    /// Takes back the correction that has the same start and id.
    Undo,
}

/// What is known of the past without its events: from an earlier format, or from the history of
/// other programs.
#[derive(Clone, Debug, PartialEq)]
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
    pub shares: PaceWeights,
    /// The body clock's offset, in hours.
    pub offset: i32,
    /// There is too little past to go by.
    pub is_pace_awaited: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownBodyClock {
    /// The days up to this one are in it already.
    pub through: Day,
    pub made: UnixTime,
    pub clock: BodyClock,
}

/// It serves until the days hold enough to go by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownPace {
    pub through: Day,
    pub made: UnixTime,
    pub counts: PaceCounts,
}

impl Entry {
    pub fn event(&self) -> Option<&Event> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }

    pub fn at(&self) -> Stamp {
        match self {
            Self::Event(Event { at, .. })
            | Self::Correction(Correction { at, .. })
            | Self::StoredFact(at, _) => *at,
        }
    }
}

impl Claim {
    /// A reset at `time`, which comes after those of these events that are of the same second.
    pub fn reset_after(entries: &[Entry], time: UnixTime) -> Self {
        let events = entries.iter().filter_map(Entry::event);
        Self::Reset(events.filter(|event| event.at.unix == time).map(Event::key).collect())
    }
}

impl Correction {
    /// The last second of its span.
    pub fn end(&self) -> UnixTime {
        match self.claim {
            Claim::Worked(seconds) | Claim::Rested(seconds) => self.at.unix + seconds,
            Claim::Reset(_) | Claim::Undo => self.at.unix,
        }
    }
}
