//! Which way the load is heading.

use serde::{Deserialize, Serialize};

use super::Score;
use crate::time::{MINUTE, Seconds, UnixTime};

const LOOK_BACK: Seconds = 10 * MINUTE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    Worsening,
    Stable,
    Easing,
}

impl Trend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Worsening => "worsening",
            Self::Stable => "stable",
            Self::Easing => "easing",
        }
    }
}

/// The raw score's recent changes, oldest first, back to the last one beyond the look-back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecentScores(Vec<(UnixTime, Score)>);

impl RecentScores {
    pub fn note(&mut self, time: UnixTime, raw: Score) {
        if self.0.last().is_none_or(|&(_, last)| last != raw) {
            self.0.push((time, raw));
            self.0.drain(..self.changes_until(time - LOOK_BACK).saturating_sub(1));
        }
    }

    /// The raw score at the last event.
    pub fn latest(&self) -> Score {
        self.0.last().map_or(0, |&(_, raw)| raw)
    }

    /// Compares `raw` with what it was at the last event ten minutes or more ago.
    pub fn trend(&self, now: UnixTime, raw: Score) -> Trend {
        let earlier = &self.0[..self.changes_until(now - LOOK_BACK)];
        match raw.cmp(&earlier.last().map_or(0, |&(_, raw)| raw)) {
            std::cmp::Ordering::Greater => Trend::Worsening,
            std::cmp::Ordering::Equal => Trend::Stable,
            std::cmp::Ordering::Less => Trend::Easing,
        }
    }

    fn changes_until(&self, time: UnixTime) -> usize {
        self.0.partition_point(|&(changed, _)| changed <= time)
    }
}
