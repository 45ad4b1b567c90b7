//! What the days in view come to. `canary weeks`, its JSON and the web page all give this.

mod run;
mod statements;
mod trend;

use serde::Serialize;

pub use self::run::Run;
pub use self::statements::{Statement, Topic, no_work_notice};
use self::trend::Trend;
use super::row::figures;
use super::{Basis, Days, Row};
use crate::time::Day;

#[derive(Serialize)]
pub struct Summary {
    #[serde(serialize_with = "Day::as_text")]
    from: Day,
    #[serde(serialize_with = "Day::as_text")]
    until: Day,
    /// The trend of the weeks that the bird saw.
    seen: Option<Trend>,
    /// The trend of the weeks that are estimates. They hold less, so they are kept apart.
    estimated: Option<Trend>,
    current_run: Option<Run>,
    pub longest_run: Option<Run>,
    last_time_off: Option<Run>,
    late_minutes: u32,
    weekend_minutes: u32,
    /// The same, in words.
    pub statements: Vec<Statement>,
}

impl Summary {
    pub fn of(days: &Days) -> Self {
        let mut summary = Self {
            from: days.first(),
            until: days.today(),
            seen: Trend::of(days, Basis::Seen),
            estimated: Trend::of(days, Basis::Estimate),
            current_run: Run::current(days),
            longest_run: Run::longest(days),
            last_time_off: Run::times_off(days).last(),
            late_minutes: figures(&days.days, |day| day.late_minutes).sum(),
            weekend_minutes: figures(&days.days, Row::weekend_minutes).sum(),
            statements: Vec::new(),
        };
        summary.statements = statements::of(&summary, days);
        summary
    }

    /// Says whether the week of this Monday is on either side of a comparison.
    pub fn compares(&self, monday: Day) -> bool {
        self.trends().any(|trend| trend.compares(monday))
    }

    fn trends(&self) -> impl Iterator<Item = &Trend> {
        self.seen.iter().chain(&self.estimated)
    }
}
