//! What the hours are worth: a pure function of their steps, the rules and the time.
//!
//! docs/score.md gives the arithmetic and its reasons.

mod band;
mod body_clock;
mod burden;
mod curve;
mod day_load;
mod debt;
mod earlier_days;
mod example;
mod fold;
mod forecast;
mod load;
mod pace;
mod part;
mod reading;
mod recent_days;
mod rules;
mod stored_fact;
mod summary;
mod timeline;
mod trend;

pub use band::Band;
pub use body_clock::{BodyClock, NoOffsetReason, Rhythm};
use burden::Burden;
pub use curve::{Curve, SLOT, SLOTS_A_DAY};
pub use debt::{CarriedPeak, Weeks};
pub use earlier_days::DAYS_COMPARED;
use earlier_days::EarlierDays;
pub use example::example_day;
pub use fold::{Fold, ScoredStep};
pub use load::{TROUGH_HOURS, Terms};
pub use pace::{PaceCounts, PaceWeights};
pub use part::Part;
#[cfg(test)]
pub use reading::Comeback;
pub use reading::{Reading, ThisWeek};
use recent_days::RecentDays;
pub use rules::Rules;
pub use stored_fact::{KnownBodyClock, KnownPace, Scoring, StoredFact};
pub use summary::DaySummary;
pub use timeline::{Cause, Change, Sample, Timeline, TimelineBuilder};
pub use trend::Trend;

/// A score, a raw score or a peak: 0 to 100.
pub type Score = u32;
pub const MAX_SCORE: Score = 100;
