//! Which time was work, and on which day: a pure function of the journal's events and corrections.
//! It knows nothing of points. docs/hours.md gives the rule and its reasons.
//!
//! A [`Timesheet`] reads the events as [`Moment`]s, and keeps the evidence from which `rule.rs`
//! works out the [`Hours`]. A [`Calendar`] then walks through both, and hands on [`Step`]s.

mod attention;
mod calendar;
mod correction;
mod duplicates;
mod event;
mod join;
mod lived_zone;
mod moment;
mod near_work;
mod rule;
mod spans;
mod step;
mod stretches;
mod timesheet;
mod unplaced;
mod waking_day;
mod work_hours;
mod working_day;

#[cfg(test)]
mod tests;

pub use calendar::{Calendar, DayNotes};
pub use correction::{Claim, Correction, LONGEST_SPAN, standing};
pub use duplicates::{Action, SAME_ACTION};
pub use event::{
    AgentEventKind, AgentName, CommandId, Event, EventId, InteractiveCommand, Kind, Length,
    SessionId, Site,
};
pub use lived_zone::LivedZone;
pub use moment::{Moment, ZONE_LASTS};
pub use near_work::NearWork;
pub use rule::{HoursRules, LONGEST_IDLE_THRESHOLD};
pub use step::{Actions, Counts, Happening, Step};
pub use stretches::Hours;
pub use timesheet::Timesheet;
pub use unplaced::UnplacedWork;
pub use waking_day::{Beginning, SLEEP, WakingDay};
pub use work_hours::WorkHours;

/// Nothing from further back than this many dates has any bearing on a day.
pub const MEMORY_DAYS: i32 = 64;
