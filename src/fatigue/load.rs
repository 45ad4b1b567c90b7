//! The fading counters, and the points that they are worth.

use serde::{Deserialize, Serialize};

use super::pace::USUAL_POINTS;
use super::{MAX_SCORE, Rules, Score, Scoring};
use crate::hours::Counts;
use crate::time::{HOUR, Seconds, Stamp};

const MAX_REPS: f64 = 5.0;
/// Unusual actions add this many points at most, and so do unusual errors.
const MAX_UNUSUAL_POINTS: f64 = 10.0;
const POINTS_AN_HOUR_OVER: Seconds = 4;
/// This part of the time worked does not fade in a break.
const SHARE_THAT_TAKES_SLEEP: f64 = 0.25;
/// The time term approaches this many points, and is halfway there after this many minutes.
const TIME_CEILING: f64 = 130.0;
const TIME_HALFWAY_MINUTES: f64 = 240.0;

/// The percentage that each hour of the body clock adds to the points, at the default night
/// multiplier.
const TIME_OF_DAY: [u32; 24] =
    [25, 25, 50, 50, 50, 40, 40, 15, 0, 0, 0, 0, 0, 15, 15, 15, 5, 0, 0, 0, 0, 0, 5, 15];
/// The first and the last of the hours that add most.
pub const TROUGH_HOURS: [i64; 2] = [2, 4];

/// What a day has come to, since its last reset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DayTotals {
    pub active_seconds: u32,
    /// The part of that after the hour for stopping.
    pub late_seconds: u32,
    pub counts: Counts,
}

/// The same totals, as rest has left them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Load {
    recent_seconds: f64,
    /// The same time, without the fading.
    total_seconds: f64,
    commands: f64,
    characters: f64,
    turns: f64,
    errors: f64,
    reps: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Terms {
    pub time: u32,
    pub actions: u32,
    pub length: u32,
    pub errors: u32,
    pub reps: u32,
    pub long_day: u32,
    pub night_percent: u32,
}

impl DayTotals {
    pub fn active_minutes(&self) -> u32 {
        self.active_seconds / 60
    }

    /// A call's first minute is reported before any of it is active time.
    pub fn minutes_in_calls(&self) -> u32 {
        self.counts.call_minutes.min(self.active_minutes())
    }
}

impl Load {
    /// Gives what these totals weigh if no break has faded them.
    pub fn unrested(totals: &DayTotals) -> Self {
        let mut load = Self::default();
        load.add(totals.active_seconds, &totals.counts);
        load
    }

    pub fn add(&mut self, worked_seconds: u32, counts: &Counts) {
        self.recent_seconds += f64::from(worked_seconds);
        self.total_seconds += f64::from(worked_seconds);
        self.commands += f64::from(counts.commands);
        self.characters += f64::from(counts.characters);
        self.turns += f64::from(counts.turns);
        self.errors += f64::from(counts.errors);
        self.reps = MAX_REPS.min(self.reps + f64::from(counts.reps));
    }

    pub fn after_gap(self, gap: Seconds, rules: &Rules) -> Self {
        if gap <= rules.hours.idle_threshold || rules.rest_half_life == 0 {
            return self;
        }
        let half_lives = (gap - rules.hours.idle_threshold) as f64 / rules.rest_half_life as f64;
        // The libm crate gives the same bits on every platform, and spares loading the system's.
        let left = libm::exp2(-half_lives);
        Self {
            recent_seconds: self.recent_seconds * left,
            total_seconds: self.total_seconds,
            commands: self.commands * left,
            characters: self.characters * left,
            turns: self.turns * left,
            errors: self.errors * left,
            reps: self.reps * left,
        }
    }

    pub fn seconds_since_sleep(&self) -> Seconds {
        self.total_seconds as Seconds
    }

    /// Gives the work since sleep that is beyond the hours of a day.
    pub fn seconds_over_day(&self, rules: &Rules) -> Seconds {
        let Some(hours) = rules.day_limit_hours() else { return 0 };
        (self.seconds_since_sleep() - Seconds::from(hours) * HOUR).max(0)
    }

    pub fn terms(&self, at: Stamp, scoring: Scoring, rules: &Rules) -> Terms {
        let rested_off =
            (self.total_seconds - self.recent_seconds) * (1.0 - SHARE_THAT_TAKES_SLEEP);
        let minutes = f64::from(round_down((self.total_seconds - rested_off) / 60.0));
        let actions = (self.commands + self.turns) / 2.0 * scoring.pace_weights.actions;
        let errors = self.errors * f64::from(rules.error_weight) * scoring.pace_weights.errors;
        Terms {
            time: round_down(minutes * TIME_CEILING / (minutes + TIME_HALFWAY_MINUTES)),
            actions: round_down(self.unusual_part(actions, rules)),
            length: round_down(self.characters / self.commands.max(1.0) / 10.0),
            errors: round_down(self.unusual_part(errors, rules)),
            reps: round_down(self.reps * f64::from(rules.rep_weight)),
            long_day: (self.seconds_over_day(rules) * POINTS_AN_HOUR_OVER / HOUR) as u32,
            night_percent: night_percent(at, scoring, rules),
        }
    }

    /// Takes from some points what a usual pace would have earned in the recent time.
    fn unusual_part(&self, points: f64, rules: &Rules) -> f64 {
        if rules.textbook {
            return points;
        }
        let usual = USUAL_POINTS * self.recent_seconds / HOUR as f64;
        (points - usual).clamp(0.0, MAX_UNUSUAL_POINTS)
    }
}

/// Gives what the points are worth at this time of day, in percent.
pub fn night_percent(at: Stamp, scoring: Scoring, rules: &Rules) -> u32 {
    let body_hour = (at.hour() as i64 - i64::from(scoring.offset)).rem_euclid(24) as usize;
    let night_strength = rules.night_multiplier.saturating_sub(100);
    100 + TIME_OF_DAY[body_hour].saturating_mul(night_strength) / 50
}

impl Terms {
    pub fn points(&self) -> u32 {
        [self.time, self.actions, self.length, self.errors, self.reps, self.long_day]
            .into_iter()
            .fold(0, u32::saturating_add)
    }

    /// Gives the score before debt.
    pub fn raw(&self) -> Score {
        MAX_SCORE.min(self.points().saturating_mul(self.night_percent) / 100)
    }
}

/// Forgives rounding error: 20 characters a command must not fade to 19.999….
fn round_down(value: f64) -> u32 {
    (value + 1e-9) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::MINUTE;

    const NINE: Stamp = Stamp { unix: 9 * HOUR, utc_offset: 0 };

    fn time_term(minutes: u32) -> u32 {
        let load =
            Load::unrested(&DayTotals { active_seconds: minutes * 60, ..DayTotals::default() });
        load.terms(NINE, Scoring::default(), &Rules::default()).time
    }

    #[test]
    fn the_time_term_takes_its_worked_values() {
        let terms = [15, 30, 60, 120, 180, 300, 480, 720].map(time_term);
        assert_eq!(terms, [7, 14, 26, 43, 55, 72, 86, 97]);
    }

    #[test]
    fn the_time_term_agrees_with_shell_arithmetic_for_every_minute_to_1500() {
        let script =
            "m=0; while [ $m -le 1500 ]; do echo $((m * 130 / (m + 240))); m=$((m + 1)); done";
        let shell = std::process::Command::new("sh").args(["-c", script]).output().unwrap();
        let ours: String = (0..=1500).map(|minutes| format!("{}\n", time_term(minutes))).collect();
        assert_eq!(ours, String::from_utf8(shell.stdout).unwrap());
    }

    #[test]
    fn one_half_life_halves_turns_errors_and_reps() {
        let mut load = Load::default();
        load.add(0, &Counts { turns: 40, errors: 8, reps: 4, ..Counts::default() });
        let rules = Rules { textbook: true, ..Rules::default() };
        let terms = load.after_gap(25 * MINUTE, &rules).terms(NINE, Scoring::default(), &rules);
        assert_eq!((terms.actions, terms.errors, terms.reps), (10, 12, 4));
    }
}
