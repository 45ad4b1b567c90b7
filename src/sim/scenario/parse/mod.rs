//! The grammar of a `.day` file: one verb a line.

mod steps;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDateTime;

use self::steps::step;
use super::values::{DEFAULT_START, date_and_time, number, place};
use super::{Line, Opening, Place, Scenario, Step};
use crate::text::{first_word, numbered_lines};
use crate::time::PLAUSIBLE_TIMES;

const MAX_STEPS: u64 = 1_000_000;

impl Scenario {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut header = Header::default();
        let mut lines = Vec::new();
        let mut steps: u64 = 0;
        for (number, text) in numbered_lines(text) {
            let location = format!("{name}:{number}");
            let step = if text.starts_with('#') {
                None
            } else if steps == 0 {
                header.take_or_parse_step(number, text).context(location.clone())?
            } else {
                Some(step(text, 0).context(location.clone())?)
            };
            steps = steps.saturating_add(step.as_ref().map_or(0, Step::count));
            ensure!(
                steps <= MAX_STEPS,
                "{location}: past the limit of 1,000,000 steps; shorten it"
            );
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
    /// Takes in a line of the header. Any other line is the first step, which is returned.
    fn take_or_parse_step(&mut self, line_number: usize, text: &str) -> Result<Option<Step>> {
        let (verb, rest) = first_word(text);
        match verb.to_lowercase().as_str() {
            "seed" => self.seed = number(rest)?,
            "zone" => self.place = Some(place(rest)?),
            "start" => self.start = Some((line_number, date_and_time(rest)?)),
            _ => return step(text, 0).map(Some),
        }
        Ok(None)
    }

    fn opening(self, name: &str) -> Result<Opening> {
        let place = self.place.unwrap_or_else(Place::utc);
        let (line, start) = self.start.unwrap_or((1, date_and_time(DEFAULT_START)?));
        let start = place.zone.instant_of(start).filter(|time| PLAUSIBLE_TIMES.contains(time));
        let start = start.with_context(|| {
            format!("{name}:{line}: that time is before 1970, or clocks in {} skip it", place.name)
        })?;
        Ok(Opening { seed: self.seed, place, start })
    }
}

#[cfg(test)]
mod tests;
