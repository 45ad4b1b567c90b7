//! What the binary says of itself.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::sim::sandbox::Sandbox;
use crate::time::Seconds;

#[derive(Deserialize)]
pub struct Status {
    pub band: String,
    pub kss: usize,
    pub score: u64,
    pub idle_seconds: Seconds,
    pub nights: u64,
    pub trend: String,
    pub terms: Value,
    pub today: Value,
    pub weeks: Value,
}

impl Status {
    pub fn of(sandbox: &Sandbox, later: Seconds, settings: &[(&str, &str)]) -> Result<Self> {
        Ok(serde_json::from_str(&sandbox.query(&["status", "--json"], later, settings)?)?)
    }

    /// Numbers the band from 0, for fresh, to 4, for dead.
    pub fn band_index(&self) -> usize {
        self.kss / 2
    }

    /// Adds up the terms that rest can lower.
    pub fn load(&self) -> u64 {
        ["time", "actions", "length", "errors", "reps", "long_day"]
            .iter()
            .filter_map(|name| self.terms[name].as_u64())
            .sum()
    }
}
