//! What a score is made of.

use serde::Serialize;

use super::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Time,
    Actions,
    Length,
    Errors,
    Reps,
    TimeOfDay,
    Debt,
}

impl Part {
    pub const ALL: [Self; 7] = [
        Self::Time,
        Self::Actions,
        Self::Length,
        Self::Errors,
        Self::Reps,
        Self::TimeOfDay,
        Self::Debt,
    ];

    /// For people. The name is for JSON.
    pub fn label(self) -> &'static str {
        if self == Self::Reps { "repeats" } else { self.name() }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Actions => "actions",
            Self::Length => "length",
            Self::Errors => "errors",
            Self::Reps => "reps",
            Self::TimeOfDay => "time of day",
            Self::Debt => "debt",
        }
    }
}

impl Reading {
    /// The parts add up to the score, or to more if it is capped.
    pub fn points_of(&self, part: Part) -> i64 {
        let terms = &self.terms;
        let points = i64::from(terms.points());
        match part {
            Part::Time => terms.time.into(),
            Part::Actions => terms.actions.into(),
            Part::Length => terms.length.into(),
            Part::Errors => terms.errors.into(),
            Part::Reps => terms.reps.into(),
            Part::TimeOfDay => points.saturating_mul(terms.night_percent.into()) / 100 - points,
            Part::Debt => self.debt.into(),
        }
    }
}
