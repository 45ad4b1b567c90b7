//! One week's figures, as the JSON and the CSV give them. docs/schema/weeks.json has their shape.

use serde::Serialize;

use super::row::figures;
use super::{Basis, Row};
use crate::fatigue::Score;
use crate::time::Day;

#[derive(Clone, Copy, Serialize)]
pub struct Week {
    #[serde(serialize_with = "Day::as_text")]
    pub monday: Day,
    pub active_minutes: u32,
    pub days_at_work: u32,
    pub late_minutes: u32,
    pub call_minutes: u32,
    pub longest_stretch_minutes: u32,
    pub peak: Score,
    /// One of its days is an estimate, or it lies in a gap between two.
    pub imported: bool,
    pub highest: Score,
    pub weekend_minutes: u32,
    pub uncounted_minutes: u32,
    pub coverage: Coverage,
}

/// How much of a week its figures cover.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    Full,
    /// The record, or the view of it, leaves out some of its weekdays.
    Part,
    /// canary was not there, and no history covers it.
    Unknown,
    /// It is not over.
    SoFar,
}

impl Week {
    pub const COLUMNS: [&str; 12] = [
        "monday",
        "active_minutes",
        "days_at_work",
        "late_minutes",
        "call_minutes",
        "longest_stretch_minutes",
        "peak",
        "imported",
        "highest",
        "weekend_minutes",
        "uncounted_minutes",
        "coverage",
    ];

    /// Adds up the days of one week.
    pub fn of(days: &[Row], today: Day) -> Self {
        let monday = days[0].date.monday();
        let coverage = if monday == today.monday() {
            Coverage::SoFar
        } else if days.iter().all(|day| day.basis == Basis::Unknown) {
            Coverage::Unknown
        } else if days[0].date > monday || days.iter().any(is_unknown_weekday) {
            Coverage::Part
        } else {
            Coverage::Full
        };
        Self {
            monday,
            active_minutes: figures(days, |day| day.active_minutes).sum(),
            days_at_work: days.iter().filter(|day| day.is_day_at_work).count() as u32,
            late_minutes: figures(days, |day| day.late_minutes).sum(),
            call_minutes: figures(days, |day| day.call_minutes).sum(),
            longest_stretch_minutes: figures(days, |day| day.longest_stretch_minutes)
                .max()
                .unwrap_or(0),
            peak: figures(days, |day| day.peak).max().unwrap_or(0),
            imported: days.iter().any(|day| matches!(day.basis, Basis::Estimate | Basis::Gap)),
            highest: figures(days, |day| day.highest).max().unwrap_or(0),
            weekend_minutes: figures(days, Row::weekend_minutes).sum(),
            uncounted_minutes: figures(days, |day| day.uncounted_minutes).sum(),
            coverage,
        }
    }

    pub fn is_full(&self) -> bool {
        self.coverage == Coverage::Full
    }

    pub fn is_known(&self) -> bool {
        self.coverage != Coverage::Unknown
    }
}

/// A history that ends on a Friday still covers that week.
fn is_unknown_weekday(day: &Row) -> bool {
    day.basis == Basis::Unknown && !day.date.is_weekend()
}

impl Coverage {
    /// Gives the words that mark a week which is not full.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Full => "",
            Self::Part => "in part",
            Self::Unknown => "unknown",
            Self::SoFar => "so far",
        }
    }
}
