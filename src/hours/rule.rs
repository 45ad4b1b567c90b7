//! The rule for what counts as work.

use serde::{Deserialize, Serialize};

use super::correction::{self, Correction};
use super::join::Join;
use super::moment::Signs;
use super::stretches::Hours;
use super::working_day::WorkingDays;
use super::{SLEEP, WorkHours};
use crate::time::{HOUR, MINUTE, Seconds, Stamp, UnixTime};

/// A history is thinner than a live record, so its entries are joined over a longer gap.
const IMPORTED_GAP: Seconds = 15 * MINUTE;
/// Time at the screen is work between two signs of work that are at most this far apart.
const SIGNS_GAP: Seconds = HOUR;
/// Time at the screen is work for this long after any sign of work.
const AFTER_SIGN: Seconds = 10 * MINUTE;
/// A longer pause can be a night, which no setting may turn into work.
pub const LONGEST_IDLE_THRESHOLD: Seconds = SLEEP - 1;

/// The settings that the hours depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HoursRules {
    pub idle_threshold: Seconds,
    pub work_hours: WorkHours,
}

/// All that the rule needs to know of the recent events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    signs_and_input: Join,
    imported: Join,
    signs: Join,
    latest_signs: Join,
    working_days: WorkingDays,
}

impl Evidence {
    pub fn hours(&self, corrections: &[&Correction]) -> Hours {
        let screen = self.signs_and_input.between() | self.imported.between();
        let working_days = self.working_days.given(&screen);
        let near = self.signs.between() | self.latest_signs.after_each() | working_days.time;
        let work = &screen & near;

        let corrected = correction::applied(corrections, work);
        let struck_out = (&screen - &corrected) & correction::struck_out(corrections);
        Hours {
            far_from_work: screen - &corrected - &struck_out,
            struck_out,
            work: corrected,
            working_day_starts: working_days.starts,
        }
    }

    pub fn new(rules: &HoursRules) -> Self {
        Self {
            signs_and_input: Join::new(rules.idle_threshold),
            imported: Join::new(IMPORTED_GAP),
            signs: Join::new(rules.signs_gap()),
            latest_signs: Join::new(AFTER_SIGN),
            working_days: WorkingDays::new(rules.work_hours.clone()),
        }
    }

    pub fn add_input(&mut self, time: UnixTime) {
        self.signs_and_input.add(time);
    }

    /// Adds one second's signs. Those that are struck out still join the time around them, so
    /// that `rested` takes nothing outside its own span.
    pub fn add_signs(&mut self, at: Stamp, signs: &Signs, is_struck_out: bool) {
        self.signs_and_input.add(at.unix);
        self.signs.add(at.unix);
        self.latest_signs.add(at.unix);
        if signs.has_imported {
            self.imported.add(at.unix);
        }
        self.working_days.add_sign(at, is_struck_out);
    }

    /// Drops what has no bearing on the hours from `time` on.
    pub fn forget_before(&mut self, time: UnixTime) {
        self.signs_and_input.forget_before(time);
        self.imported.forget_before(time);
        self.signs.forget_before(time);
        self.latest_signs.forget_before(time);
        self.working_days.forget_before(time);
    }
}

impl HoursRules {
    /// Says how far back an event can change the hours. A sign can give its date a working day,
    /// and can join the time since the sign before it.
    pub fn reach(&self) -> Seconds {
        self.work_hours.longest_day() + self.signs_gap()
    }

    fn signs_gap(&self) -> Seconds {
        SIGNS_GAP.max(self.idle_threshold)
    }
}

impl Default for HoursRules {
    fn default() -> Self {
        Self { idle_threshold: 5 * MINUTE, work_hours: WorkHours::Auto }
    }
}
