//! The grammar of a `.day` file: one verb a line.

mod steps;
mod values;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDateTime;

use self::steps::step;
use self::values::{date_and_time, place};
pub use self::values::{number, time_of_day};
use super::scenario::{Line, Opening, Place, Scenario, Step};
use crate::text::{first_word, numbered_lines};
use crate::time::{PLAUSIBLE_TIMES, Zone};

const MAX_STEPS: u64 = 1_000_000;
const DEFAULT_START: &str = "2026-03-09 09:00";

impl Scenario {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut header = Header::default();
        let mut lines = Vec::new();
        let mut steps: u64 = 0;
        for (number, text) in numbered_lines(text) {
            let at = || format!("{name}:{number}");
            let is_a_step = !text.starts_with('#')
                && (steps > 0 || !header.take(number, text).with_context(at)?);
            let step = is_a_step.then(|| step(text, 0)).transpose().with_context(at)?;
            steps = steps.saturating_add(step.as_ref().map_or(0, Step::count));
            ensure!(steps <= MAX_STEPS, "{}: past the limit of 1,000,000 steps; shorten it", at());
            lines.push(Line { number, text: text.into(), step });
        }
        ensure!(steps > 0, "{name} has no steps; `canary sim --list` shows examples");
        Ok(Self { name: name.into(), opening: header.opening(name)?, lines })
    }
}

/// The lines before the first step, in any order.
#[derive(Default)]
struct Header {
    seed: u64,
    place: Option<Place>,
    start: Option<(usize, NaiveDateTime)>,
}

impl Header {
    fn take(&mut self, line_number: usize, text: &str) -> Result<bool> {
        let (verb, rest) = first_word(text);
        match verb.to_lowercase().as_str() {
            "seed" => self.seed = number(rest)?,
            "zone" => self.place = Some(place(rest)?),
            "start" => self.start = Some((line_number, date_and_time(rest)?)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn opening(self, name: &str) -> Result<Opening> {
        let place = self.place.unwrap_or_else(|| Place { name: "UTC".into(), zone: Zone::utc() });
        let (line, start) = self.start.unwrap_or((1, date_and_time(DEFAULT_START)?));
        let start = place.zone.instant_of(start).filter(|it| PLAUSIBLE_TIMES.contains(it));
        let start = start.with_context(|| {
            format!("{name}:{line}: that time is before 1970, or clocks in {} skip it", place.name)
        })?;
        Ok(Opening { seed: self.seed, place, start })
    }
}

#[cfg(test)]
mod tests;
