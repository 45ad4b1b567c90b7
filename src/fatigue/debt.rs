//! What earlier days cost today, once their nights have paid what they can.

use super::{Past, Rules, Score};
use crate::time::{Day, HOUR, MINUTE, Seconds};

/// So little time off relieves nothing.
const SHORT_NIGHT: Seconds = 5 * HOUR;
const TIME_OFF_A_POINT: Seconds = 4 * MINUTE;
/// No night takes off what lay above worn.
const MAX_RELIEF: i64 = 70;

/// What is left of one day's peak.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carried {
    pub days_ago: i64,
    pub peak: Score,
    /// None if it is unknown, or the textbook ignores it.
    pub time_off: Option<Seconds>,
}

impl Carried {
    pub fn relief(&self) -> Score {
        let points = self.time_off.unwrap_or(0).saturating_sub(SHORT_NIGHT) / TIME_OFF_A_POINT;
        (points.clamp(0, MAX_RELIEF) as Score).min(self.peak)
    }

    pub fn points(&self) -> Score {
        (self.peak - self.relief()) >> self.days_ago.min(31)
    }
}

impl Past {
    /// The earlier day that weighs most; of equals, the latest.
    pub(super) fn heaviest_day(&self, today: Day, rules: &Rules) -> Option<Carried> {
        let carried = |(date, peak): (Day, Score)| {
            let record = if rules.textbook { None } else { self.records.of(date) };
            let time_off = record.and_then(|it| it.time_off);
            Carried { days_ago: today.days_since(date), peak, time_off }
        };
        self.history.kept_before(today).map(carried).max_by_key(|it| (it.points(), -it.days_ago))
    }
}
