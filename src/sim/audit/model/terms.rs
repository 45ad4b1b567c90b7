//! The formula of docs/score.md.

use super::Model;
use super::day::Counters;
use super::habits::Habits;
use crate::time::{HOUR, Seconds, Stamp};

pub struct Terms {
    pub time: i64,
    pub actions: i64,
    pub length: i64,
    pub errors: i64,
    pub reps: i64,
    pub long_day: i64,
    pub night_percent: i64,
}

impl Terms {
    pub fn raw(&self) -> i64 {
        let points =
            self.time + self.actions + self.length + self.errors + self.reps + self.long_day;
        (points.saturating_mul(self.night_percent) / 100).min(100)
    }
}

impl Model {
    pub(super) fn terms(&self, load: &Counters, habits: Habits, at: Stamp) -> Terms {
        let local_hour = (at.unix + i64::from(at.utc_offset)).div_euclid(HOUR);
        let curve = match (local_hour - habits.offset).rem_euclid(24) {
            0..=1 => 25,
            2..=4 => 50,
            5..=6 => 40,
            7 | 13..=15 | 23 => 15,
            16 | 22 => 5,
            _ => 0,
        };
        let [of_actions, of_errors] = habits.pace_weights;
        let minutes = whole((3.0 * load.seconds + load.total_seconds) / 4.0 / 60.0);
        let hours_over = load.total_seconds / 3600.0 - self.day_hours as f64;
        Terms {
            time: minutes * 130 / (minutes + 240),
            actions: self.unusual((load.commands + load.turns) / 2.0 * of_actions, load),
            length: whole(load.characters / load.commands.max(1.0) / 10.0),
            errors: self.unusual(load.errors * self.error_weight as f64 * of_errors, load),
            reps: whole(load.reps * self.rep_weight as f64),
            long_day: if self.textbook || self.day_hours == 0 {
                0
            } else {
                whole(4.0 * hours_over).max(0)
            },
            night_percent: 100 + (curve * (self.night_multiplier - 100) / 50).max(0),
        }
    }

    fn unusual(&self, points: f64, load: &Counters) -> i64 {
        if self.textbook {
            whole(points)
        } else {
            whole(points - 2.0 * load.seconds / 3600.0).clamp(0, 10)
        }
    }

    /// Gives the share of the load that is left after a gap.
    pub(super) fn left_after(&self, gap: Seconds) -> f64 {
        if gap <= self.idle_threshold || self.half_life == 0 {
            return 1.0;
        }
        libm::pow(0.5, (gap - self.idle_threshold) as f64 / self.half_life as f64)
    }
}

/// A number that is whole on paper may fall just short of that in floating point.
fn whole(value: f64) -> i64 {
    (value + 1e-9) as i64
}
