//! What a score is made of.

use serde::Serialize;

use super::{MAX_SCORE, Reading};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Time,
    Actions,
    Length,
    Errors,
    Reps,
    LongDay,
    TimeOfDay,
    Debt,
    /// What is over 100 is taken off.
    Cap,
    /// What is over 90 is taken off, on a day that is no harder than usual.
    UsualDay,
}

impl Part {
    pub const ALL: [Self; 10] = [
        Self::Time,
        Self::Actions,
        Self::Length,
        Self::Errors,
        Self::Reps,
        Self::LongDay,
        Self::TimeOfDay,
        Self::Debt,
        Self::Cap,
        Self::UsualDay,
    ];

    /// Gives the word for people. The name is for JSON.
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
            Self::LongDay => "long day",
            Self::TimeOfDay => "time of day",
            Self::Debt => "debt",
            Self::Cap => "cap",
            Self::UsualDay => "usual day",
        }
    }
}

impl Reading {
    /// Gives one part's points. Those of all the parts add up to the score.
    pub fn points_of(&self, part: Part) -> i64 {
        let terms = &self.terms;
        let points = i64::from(terms.points());
        let at_this_hour = points.saturating_mul(terms.night_percent.into()) / 100;
        let uncapped = at_this_hour + i64::from(self.debt);
        let capped = uncapped.min(MAX_SCORE.into());
        match part {
            Part::Time => terms.time.into(),
            Part::Actions => terms.actions.into(),
            Part::Length => terms.length.into(),
            Part::Errors => terms.errors.into(),
            Part::Reps => terms.reps.into(),
            Part::LongDay => terms.long_day.into(),
            Part::TimeOfDay => at_this_hour - points,
            Part::Debt => self.debt.into(),
            Part::Cap => capped - uncapped,
            Part::UsualDay => i64::from(self.score) - capped,
        }
    }
}
