//! What earlier days cost today, once their nights have paid what they can.

use super::Score;
use crate::time::{HOUR, MINUTE, Seconds};

/// So little time off relieves nothing.
const SHORT_NIGHT: Seconds = 5 * HOUR;
const TIME_OFF_A_POINT: Seconds = 4 * MINUTE;
/// No night takes off what lay above worn.
const MAX_RELIEF: i64 = 70;

/// What is left of one day's peak.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carried {
    pub days_ago: i64,
    pub peak: Score,
    /// None if it is unknown, or the textbook ignores it.
    pub time_off: Option<Seconds>,
}

impl Carried {
    pub fn relief(&self) -> Score {
        let points = self.time_off.unwrap_or(0).saturating_sub(SHORT_NIGHT) / TIME_OFF_A_POINT;
        (points.clamp(0, MAX_RELIEF) as Score).min(self.peak)
    }

    pub fn points(&self) -> Score {
        (self.peak - self.relief()) >> self.days_ago.min(31)
    }
}
