//! What earlier days cost today: a hard one, once its night has paid what it can, or long weeks.

use serde::{Deserialize, Serialize};

use super::Score;
use crate::time::{HOUR, MINUTE, Seconds};

/// So little time off relieves nothing.
const SHORT_NIGHT: Seconds = 5 * HOUR;
const TIME_OFF_A_POINT: Seconds = 4 * MINUTE;
/// A night takes off all of an ordinary day, and leaves some of a harder one.
const MAX_RELIEF: i64 = 80;

/// This far over the limit, weeks are long. Over the usual limit that is 55 hours, the line in the
/// WHO's and ILO's estimates of harm.
const LONG_WEEKS_HOURS: u32 = 15;

/// The fortnight before today.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weeks {
    /// The mean hours of work in a week.
    pub hours: u32,
    /// The hours that a week should have at most, or zero if there is no limit.
    pub limit: u32,
    pub days_since_day_off: u32,
}

impl Weeks {
    pub fn points(&self) -> Score {
        if self.limit == 0 { 0 } else { self.hours.saturating_sub(self.limit) }
    }

    pub fn are_long(&self) -> bool {
        self.points() >= LONG_WEEKS_HOURS
    }
}

/// What is left of one day's peak.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CarriedPeak {
    pub days_ago: i64,
    pub peak: Score,
    /// The time off after that day. It is `None` if it is unknown, or the textbook rules ignore it.
    pub time_off: Option<Seconds>,
}

impl CarriedPeak {
    pub fn overnight_recovery(&self) -> Score {
        let points = self.time_off.unwrap_or(0).saturating_sub(SHORT_NIGHT) / TIME_OFF_A_POINT;
        (points.clamp(0, MAX_RELIEF) as Score).min(self.peak)
    }

    pub fn points(&self) -> Score {
        (self.peak - self.overnight_recovery()) >> self.days_ago.min(31)
    }
}
