//! The model's settings, from those that a scenario has made.

use anyhow::{Context, Result};

use super::Model;
use super::working_day::{WorkHours, clock_time};
use crate::sim::sandbox::Sandbox;
use crate::text::means_off;
use crate::time::{DAY, HOUR};

impl Default for Model {
    fn default() -> Self {
        Self {
            idle_threshold: 300,
            work_hours: WorkHours::auto(),
            half_life: 1200,
            night_multiplier: 150,
            error_weight: 3,
            rep_weight: 2,
            debt_max: 30,
            week_hours: 40,
            day_hours: 8,
            stop_at: 22 * HOUR,
            dead_absolute: false,
            body_clock_offset: None,
            textbook: false,
        }
    }
}

impl Model {
    /// Makes the model for the settings that the scenario has made.
    ///
    /// Fails on times that are not in the one form that the model reads.
    pub fn of(sandbox: &Sandbox) -> Result<Self> {
        let mut model = Self::default();
        for (variable, setting) in [
            ("CANARY_IDLE_THRESHOLD", &mut model.idle_threshold),
            ("CANARY_REST_HALF_LIFE", &mut model.half_life),
            ("CANARY_NIGHT_MULT", &mut model.night_multiplier),
            ("CANARY_ERR_WEIGHT", &mut model.error_weight),
            ("CANARY_REP_WEIGHT", &mut model.rep_weight),
            ("CANARY_DEBT_MAX", &mut model.debt_max),
            ("CANARY_WEEK_HOURS", &mut model.week_hours),
            ("CANARY_DAY_HOURS", &mut model.day_hours),
        ] {
            *setting = number_setting(sandbox, variable).unwrap_or(*setting);
        }
        model.idle_threshold = model.idle_threshold.min(3 * HOUR - 1);
        model.body_clock_offset = number_setting(sandbox, "CANARY_CHRONO_OFFSET");
        model.dead_absolute = unless_off(sandbox, "CANARY_DEAD_ABSOLUTE").is_some();
        model.textbook = unless_off(sandbox, "CANARY_TEXTBOOK").is_some();
        if let Some(text) = unless_off(sandbox, "CANARY_STOP_AT") {
            model.stop_at = clock_time(text).context("under `audit`, write a time as 05:00")? % DAY;
        }
        if let Some(text) = sandbox.setting("CANARY_WORK_HOURS") {
            model.work_hours = WorkHours::parse(text)
                .context("under `audit`, write hours as mon-fri 09:00-17:30, sat 10:00-13:00")?;
        }
        Ok(model)
    }
}

fn unless_off<'a>(sandbox: &'a Sandbox, variable: &str) -> Option<&'a str> {
    sandbox.setting(variable).filter(|text| !means_off(text))
}

/// Reads a setting as a whole number, where "off" is zero.
pub fn number_setting(sandbox: &Sandbox, variable: &str) -> Option<i64> {
    let text = sandbox.setting(variable)?;
    if means_off(text) { Some(0) } else { text.parse().ok() }
}
