//! Which way the load is heading.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::load::{Load, night_percent};
use super::{MAX_SCORE, Rules, Score, Scoring};
use crate::time::{MINUTE, Seconds, Stamp, UnixTime};

const LOOK_BACK: Seconds = 10 * MINUTE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    Worsening,
    Stable,
    Easing,
}

/// Enough of the last ten minutes to say what the raw score was at their start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecentPast {
    /// Each change of the points, oldest first, back to the last one beyond the look-back.
    points: Vec<(UnixTime, u32)>,
    gaps: Vec<Gap>,
}

/// Time between two steps, in which the load faded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub idle_since: UnixTime,
    pub ended: UnixTime,
    pub load: Load,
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

impl RecentPast {
    pub fn note_gap(&mut self, gap: Gap) {
        self.gaps.push(gap);
    }

    pub fn note_points(&mut self, now: UnixTime, points: u32) {
        self.gaps.retain(|gap| gap.ended > now - LOOK_BACK);
        if self.points.last().is_none_or(|&(_, last)| last != points) {
            self.points.push((now, points));
            self.points.drain(..self.changes_until(now - LOOK_BACK).saturating_sub(1));
        }
    }

    /// Compares `raw` with its value ten minutes ago.
    pub fn trend(&self, raw: Score, now: Stamp, scoring: Scoring, rules: &Rules) -> Trend {
        let then = Stamp { unix: now.unix - LOOK_BACK, ..now };
        match raw.cmp(&self.raw_at(then, scoring, rules)) {
            Ordering::Greater => Trend::Worsening,
            Ordering::Equal => Trend::Stable,
            Ordering::Less => Trend::Easing,
        }
    }

    fn raw_at(&self, then: Stamp, scoring: Scoring, rules: &Rules) -> Score {
        if let Some(gap) =
            self.gaps.iter().find(|gap| (gap.idle_since..gap.ended).contains(&then.unix))
        {
            let load = gap.load.after_gap(then.unix - gap.idle_since, rules);
            return load.terms(then, scoring, rules).raw();
        }
        let earlier = &self.points[..self.changes_until(then.unix)];
        let points = earlier.last().map_or(0, |&(_, points)| points);
        MAX_SCORE.min(points.saturating_mul(night_percent(then, scoring, rules)) / 100)
    }

    fn changes_until(&self, time: UnixTime) -> usize {
        self.points.partition_point(|&(changed, _)| changed <= time)
    }
}
