//! The person's own pace, which keeps a fast typist's usual hour from outweighing a slow one's.

use serde::{Deserialize, Serialize};

/// What a usual hour's actions are worth at most, and its errors too.
pub const USUAL_POINTS: f64 = 2.0;
/// What an error is taken to be worth in a pace. It ignores `error_weight`, since the pace would
/// otherwise cancel that setting out.
const ERROR_POINTS: f64 = 3.0;

/// What a pace is measured from. A reset leaves these alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct PaceCounts {
    /// Commands and turns.
    pub actions: u32,
    pub errors: u32,
    /// The clock hours that hold an action.
    pub busy_hours: u32,
}

/// The factors, up to 1, by which the points for actions and for errors are multiplied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaceWeights {
    pub actions: f64,
    pub errors: f64,
}

impl Default for PaceWeights {
    /// Gives the textbook's weights, by which everything counts in full.
    fn default() -> Self {
        Self { actions: 1.0, errors: 1.0 }
    }
}

impl PaceWeights {
    /// Until the pace is learned, 30 actions an hour are taken as usual.
    pub const UNLEARNED: Self = Self { actions: 2.0 / 15.0, errors: 1.0 };
}

impl PaceCounts {
    /// Fewer busy hours than this are no evidence of a pace.
    pub const MIN_BUSY_HOURS: u32 = 4;

    pub fn weights(self) -> PaceWeights {
        PaceWeights {
            actions: self.weight_for(f64::from(self.actions) / 2.0),
            errors: self.weight_for(f64::from(self.errors) * ERROR_POINTS),
        }
    }

    /// Gives the factor that brings these points down to the usual points for each busy hour.
    fn weight_for(self, points: f64) -> f64 {
        (USUAL_POINTS * f64::from(self.busy_hours) / points).min(1.0)
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            actions: self.actions.saturating_add(other.actions),
            errors: self.errors.saturating_add(other.errors),
            busy_hours: self.busy_hours.saturating_add(other.busy_hours),
        }
    }
}
