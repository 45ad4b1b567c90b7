//! What the earlier days do to today's score: they add a debt, and they spare a usual day.

use serde::{Deserialize, Serialize};

use super::{Band, CarriedPeak, MAX_SCORE, Score, Weeks};

/// From this many days in a row with a peak in the dead band, it is a streak.
pub const STREAK_NIGHTS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Burden {
    pub debt: Score,
    /// The hard day that weighs most.
    pub carried: Option<CarriedPeak>,
    pub weeks: Weeks,
    /// The days in a row, up to yesterday, that peaked in the dead band.
    pub(super) earlier_nights: u32,
    /// The mean of the last ten peaks. It is `None` if no day is to be spared.
    pub(super) usual_peak: Option<Score>,
}

impl Burden {
    /// Gives the score, from the day's own score and the highest that this has been.
    pub fn score(&self, raw: Score, peak: Score) -> Score {
        let score = MAX_SCORE.min(raw + self.debt);
        if self.spares(raw, peak) { score.min(*Band::Worn.scores().end()) } else { score }
    }

    /// Counts the days in a row that peaked in the dead band, with today if it has.
    pub fn nights(&self, peak: Score) -> u32 {
        self.earlier_nights + u32::from(is_deadly(peak))
    }

    /// A bird that dies every day stops being looked at, so a usual day only wears it out.
    fn spares(&self, raw: Score, peak: Score) -> bool {
        let is_hard_time = self.nights(peak) >= STREAK_NIGHTS || self.weeks.are_long();
        !is_hard_time && self.usual_peak.is_some_and(|usual| raw <= usual)
    }
}

pub fn is_deadly(peak: Score) -> bool {
    Band::of(peak) == Band::Dead
}
