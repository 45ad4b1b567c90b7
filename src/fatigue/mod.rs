//! The score: a pure function of the events so far, the rules and the time.
//!
//! docs/score.md gives the arithmetic and its reasons.

mod band;
mod body_clock;
mod chronicle;
mod debt;
mod diary;
mod event;
mod example;
mod fold;
mod forecast;
mod history;
mod load;
mod pace;
mod part;
mod present;
mod reading;
mod records;
mod rules;
mod trend;
mod unseen;
mod work_day;

#[cfg(test)]
mod tests;

pub use band::Band;
pub use body_clock::{BodyClock, Doubt, Rhythm};
pub use chronicle::{Cause, Change, Chronicle, Sample};
pub use debt::Carried;
pub use diary::{Diary, Entry, SLOT, SLOTS_A_DAY};
pub use event::{Act, AgentName, Event, EventId, Kind, Length, SessionId, Stay, sort_by_time};
pub use example::example_day;
pub use fold::{Closing, DaySummary, Fold, Past};
pub use history::History;
pub use load::{TROUGH_HOURS, Terms};
pub use pace::{Counts, Shares};
pub use part::Part;
pub use present::Present;
#[cfg(test)]
pub use reading::Comeback;
pub use reading::{Reading, STREAK_NIGHTS};
pub use records::{DayRecord, Records};
pub use rules::Rules;
pub use trend::Trend;
pub use unseen::Unseen;
pub use work_day::SLEEP;

/// A score, a raw score or a peak: 0 to 100.
pub type Score = u32;
pub const MAX_SCORE: Score = 100;
