//! When one day gives way to the next. A day ends with sleep, and not at midnight.

use serde::{Deserialize, Serialize};

use crate::time::{DAY, Day, HOUR, Seconds, Stamp, UnixTime};

/// A gap this long is a night, if the day has turned meanwhile.
pub const SLEEP: Seconds = 3 * HOUR;
/// A gap this long is a night at any hour.
const LONG_SLEEP: Seconds = 8 * HOUR;
/// Someone who has slept that long and starts after this hour is up early, and not up late.
const EARLIEST_START: Seconds = 2 * HOUR;

/// The time from one sleep to the next. After a long nap, two of them share a date.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WakingDay {
    pub date: Day,
    pub began: UnixTime,
    pub beginning: Beginning,
    pub last_active: UnixTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Beginning {
    AfterSleep,
    /// The day before reached 24 hours.
    WithoutSleep,
}

impl WakingDay {
    /// Begins the first day that is known.
    pub fn first(at: Stamp) -> Self {
        Self {
            date: at.date_before(EARLIEST_START),
            began: at.unix,
            beginning: Beginning::AfterSleep,
            last_active: at.unix,
        }
    }

    /// Gives the day that it is by `now`, if there has been no active moment meanwhile: this one,
    /// or one that begins then. The date never goes back.
    pub fn as_of(self, now: Stamp) -> Self {
        let gap = now.unix - self.last_active;
        let has_run_out = now.unix - self.began >= DAY;
        let (date, beginning) = if gap >= LONG_SLEEP {
            (now.date_before(EARLIEST_START), Beginning::AfterSleep)
        } else if gap >= SLEEP && (has_run_out || now.waking_day() > self.date) {
            (now.waking_day(), Beginning::AfterSleep)
        } else if has_run_out {
            (now.waking_day().max(self.date.next()), Beginning::WithoutSleep)
        } else {
            return self;
        };
        Self { date: date.max(self.date), began: now.unix, beginning, ..self }
    }

    /// Lists the instants, other than a turn of the hour, at which the day can end by itself.
    pub fn possible_ends(&self) -> [UnixTime; 3] {
        [self.began + DAY, self.last_active + SLEEP, self.last_active + LONG_SLEEP]
    }
}
