//! Places from which the fold can resume, so that a prompt's cost does not grow with age.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::fatigue::{Closing, DaySummary, Rules, Walk};
use crate::time::{Day, UnixTime};

/// More than one, so that the right one is still there after the clock has jumped and come back.
const CLOSINGS_KEPT: usize = 3;
const UNFILED_DAYS_KEPT: usize = 16;

/// How many bytes of each journal file have been read.
pub type Offsets = BTreeMap<Day, u64>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    /// In the order they were made.
    closings: Vec<Closing>,
    /// Closed days that `history` or `chrono` could not take yet.
    pub unfiled: Vec<DaySummary>,
    pub progress: Option<Progress>,
}

/// A fold part of the way through the open day.
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    pub premises: Premises,
    pub walk: Walk,
    /// Every event up to this second is in `walk`; one more arriving for then voids it.
    pub through: UnixTime,
    pub offsets: Offsets,
    /// Journal lines that were read but are dated after `through`.
    pub pending: String,
}

/// Everything but events that a fold depends on.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Premises {
    pub closed_at: Option<UnixTime>,
    pub rules: Rules,
    pub body_clock_offset: i32,
}

impl Checkpoint {
    /// A closing dated in the future was made under another clock, and does not hold under this one.
    pub fn latest_closing(&self, now: UnixTime) -> Option<&Closing> {
        self.closings.iter().filter(|it| it.at <= now).max_by_key(|it| it.walk.last_event())
    }

    /// Someone is at work between a day's last event and its closing, so the clock that closed it
    /// was ahead. Says whether any day was reopened.
    pub fn reopen_days_closed_early(&mut self, now: UnixTime) -> bool {
        let before = self.closings.len();
        self.closings.retain(|it| it.at <= now || it.walk.last_event() > Some(now));
        self.closings.len() < before
    }

    pub fn add_closings(&mut self, closings: &[Closing]) {
        self.closings.extend_from_slice(closings);
        self.closings.drain(..self.closings.len().saturating_sub(CLOSINGS_KEPT));
        self.unfiled.extend(closings.iter().map(|closing| closing.summary));
        self.unfiled.drain(..self.unfiled.len().saturating_sub(UNFILED_DAYS_KEPT));
    }
}
