//! The person's own pace, which keeps a fast typist's usual hour from outweighing a slow one's.

use serde::{Deserialize, Serialize};

/// What a usual hour's actions are worth at most, and its errors too.
pub const USUAL_POINTS: f64 = 2.0;
/// Whatever the setting is, so that the setting still tells.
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

/// The parts of two terms that count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaceWeights {
    pub actions: f64,
    pub errors: f64,
}

impl Default for PaceWeights {
    /// The textbook's.
    fn default() -> Self {
        Self { actions: 1.0, errors: 1.0 }
    }
}

impl PaceWeights {
    /// Until the pace is learned, 30 actions an hour are taken as usual.
    pub const UNLEARNED: Self = Self { actions: 2.0 / 15.0, errors: 1.0 };
}

impl PaceCounts {
    /// Fewer are no evidence of a pace.
    pub const MIN_BUSY_HOURS: u32 = 4;

    pub fn shares(self) -> PaceWeights {
        let share = |points: f64| (USUAL_POINTS * f64::from(self.busy_hours) / points).min(1.0);
        PaceWeights {
            actions: share(f64::from(self.actions) / 2.0),
            errors: share(f64::from(self.errors) * ERROR_POINTS),
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            actions: self.actions.saturating_add(other.actions),
            errors: self.errors.saturating_add(other.errors),
            busy_hours: self.busy_hours.saturating_add(other.busy_hours),
        }
    }
}
