//! Time at the screen is held back until it is known whether it was work.

use serde::{Deserialize, Serialize};

use super::{SLOT, Score};
use crate::time::{HOUR, MINUTE, Seconds, UnixTime};

/// For this long after a sign of work, being at the screen is work.
pub const WORK_LINGERS: Seconds = 30 * MINUTE;
/// Up to this long, it is work if another sign follows in time. After that it is nothing.
pub const LONGEST_HELD: Seconds = 2 * HOUR;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeldTime {
    pub seconds: u32,
    /// Of those, the ones after the hour for stopping.
    pub late_seconds: u32,
    pub breaks: u32,
    /// The seconds since the last break.
    pub stretch: u32,
    /// The longest stretch that a break has ended, if this time is work.
    pub longest: u32,
    /// A moment from each slot of the day's curve, with its score.
    pub moments: Vec<(UnixTime, Score)>,
}

impl HeldTime {
    pub fn add(&mut self, seconds: u32, late_seconds: u32) {
        self.seconds += seconds;
        self.late_seconds += late_seconds;
        self.stretch += seconds;
    }

    /// `active` is the time since the last break that is known to be work.
    pub fn take_a_break(&mut self, active: u32) {
        self.longest = self.longest.max(active + std::mem::take(&mut self.stretch));
        self.breaks += 1;
    }

    pub fn note(&mut self, time: UnixTime, raw: Score) {
        // Some zones' slots begin a quarter of an hour after UTC's.
        let quarter = |time: UnixTime| time / (SLOT / 2);
        if self.moments.last().is_none_or(|&(last, _)| quarter(last) != quarter(time)) {
            self.moments.push((time, raw));
        }
    }
}
