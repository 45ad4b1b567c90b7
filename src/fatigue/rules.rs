use serde::{Deserialize, Serialize};

use super::Score;
use crate::hours::HoursRules;
use crate::time::{HOUR, Seconds};

/// Work is late from this hour, for those who have set none of their own.
const USUAL_STOP: Seconds = 22 * HOUR;

/// The settings that the score depends on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub hours: HoursRules,
    /// The rest that halves the load. Zero turns recovery off.
    pub rest_half_life: Seconds,
    /// The percentage by which points are multiplied at the bottom of the night.
    pub night_multiplier: u32,
    pub error_weight: u32,
    pub rep_weight: u32,
    pub debt_max: Score,
    pub dead_absolute: bool,
    /// Hours a week beyond these are debt. Zero turns that off.
    pub week_hours: u32,
    /// Hours of work since sleep beyond these add points. Zero turns that off.
    pub day_hours: u32,
    /// The time of day at which the person means to stop. It changes no score.
    pub stop_at: Option<Seconds>,
    /// Every action counts, a long day adds nothing, no night relieves the debt, and long weeks add
    /// none.
    pub textbook: bool,
    /// The body clock's offset in whole hours, which overrides the learned one.
    pub chrono_offset: Option<i32>,
}

impl Rules {
    /// Gives the time of day from which work is late.
    pub fn late_from(&self) -> Seconds {
        self.stop_at.unwrap_or(USUAL_STOP)
    }

    /// Gives the hours beyond which a day is long, or `None` if no day is.
    pub fn day_limit_hours(&self) -> Option<u32> {
        if self.day_hours == 0 || self.textbook { None } else { Some(self.day_hours) }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            hours: HoursRules::default(),
            rest_half_life: 1200,
            night_multiplier: 150,
            error_weight: 3,
            rep_weight: 2,
            debt_max: 30,
            dead_absolute: false,
            week_hours: 40,
            day_hours: 8,
            stop_at: None,
            textbook: false,
            chrono_offset: None,
        }
    }
}
