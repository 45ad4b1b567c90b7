//! The score: a pure function of the journal, the rules and the time.
//!
//! docs/score.md gives the arithmetic and its reasons.

mod attention;
mod band;
mod body_clock;
mod corrections;
mod debt;
mod duplicates;
mod earlier_days;
mod entry;
mod event;
mod example;
mod fold;
mod forecast;
mod held_time;
mod load;
mod pace;
mod part;
mod reading;
mod recent_days;
mod replay;
mod rules;
mod summary;
mod timeline;
mod trend;
mod work_day;

#[cfg(test)]
mod tests;

use attention::Attention;
pub use band::Band;
pub use body_clock::{BodyClock, NoOffsetReason, Rhythm};
pub use corrections::keep_standing;
pub use debt::{CarriedPeak, Weeks};
use duplicates::Duplicates;
pub use duplicates::SAME_ACTION;
use earlier_days::EarlierDays;
pub use entry::{Claim, Correction, Entry, KnownBodyClock, KnownPace, Scoring, StoredFact};
pub use event::{
    AgentEventKind, AgentName, CommandId, Event, EventId, InteractiveCommand, Kind, Length,
    SessionId,
};
pub use example::example_day;
pub use fold::{Fold, Step};
pub use load::{MAX_UNSCALED_ACTIONS, TROUGH_HOURS, Terms};
pub use pace::{PaceCounts, PaceWeights};
pub use part::Part;
#[cfg(test)]
pub use reading::Comeback;
pub use reading::Reading;
pub use recent_days::MEMORY_DAYS;
use recent_days::RecentDays;
pub use replay::{Observer, Replay};
pub use rules::Rules;
pub use summary::{Curve, DaySummary, SLOT, SLOTS_A_DAY};
pub use timeline::{Cause, Change, Sample, Timeline, TimelineBuilder};
pub use trend::Trend;
pub use work_day::SLEEP;

/// A score, a raw score or a peak: 0 to 100.
pub type Score = u32;
pub const MAX_SCORE: Score = 100;
