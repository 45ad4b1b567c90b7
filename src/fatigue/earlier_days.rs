//! What the days before a date mean for it: the pace, the body clock, the debt and the streak.

use std::borrow::Cow;

use super::burden::is_deadly;
use super::{
    BodyClock, Burden, CarriedPeak, DaySummary, KnownBodyClock, PaceCounts, PaceWeights, Rules,
    Score, Scoring, Weeks,
};
use crate::time::{Day, HOUR, Seconds, UnixTime};

/// The usual peak, the debt and the pace each go by this many days.
pub const DAYS_COMPARED: usize = 10;

pub struct EarlierDays<'a> {
    pub(super) today: Day,
    /// The days before today, oldest first.
    pub(super) days: Vec<Cow<'a, DaySummary>>,
    pub(super) known_clock: Option<&'a KnownBodyClock>,
    pub(super) known_pace: Option<PaceCounts>,
    /// What today was scored with at the time, if the journal says.
    pub(super) scoring: Option<Scoring>,
}

impl EarlierDays<'_> {
    /// Lists the last ten days, the latest first.
    pub fn last_ten(&self) -> impl Iterator<Item = &DaySummary> {
        self.latest_first().take(DAYS_COMPARED)
    }

    pub fn scoring(&self, rules: &Rules) -> Scoring {
        let offset = rules.chrono_offset.or(self.scoring.map(|stored| stored.offset));
        Scoring {
            pace_weights: if rules.textbook { PaceWeights::default() } else { self.pace_weights() },
            offset: offset.unwrap_or_else(|| self.body_clock().rhythm().offset().unwrap_or(0)),
        }
    }

    /// Works out the debt and the streak. `today_began` is the end of the latest time off.
    pub(super) fn burden(&self, today_began: UnixTime, rules: &Rules) -> Burden {
        let carried = self.heaviest(today_began, rules);
        let weeks = self.weeks(rules);
        let hard_day_points = carried.map_or(0, |day| day.points());
        Burden {
            debt: hard_day_points.max(weeks.points()).min(rules.debt_max),
            carried,
            weeks,
            earlier_nights: self.days_in_row(|day| is_deadly(day.peak)),
            usual_peak: if rules.dead_absolute { None } else { self.mean_peak() },
        }
    }

    fn pace_weights(&self) -> PaceWeights {
        match (self.scoring, self.usual_pace()) {
            // Version 1 stored a weight of 1 for a day on which it had no pace to go by.
            (Some(stored), None) if stored.pace_weights.actions == 1.0 => PaceWeights::UNLEARNED,
            (Some(stored), _) => stored.pace_weights,
            (None, Some(pace)) => pace.weights(),
            (None, None) => PaceWeights::UNLEARNED,
        }
    }

    /// Adds up the counts of the last ten busy days, or falls back on a stored pace.
    ///
    /// Returns `None` while there is too little to go by.
    fn usual_pace(&self) -> Option<PaceCounts> {
        let busy_days = self.latest_first().filter(|day| day.busy_hours > 0).take(DAYS_COMPARED);
        let total = busy_days.map(DaySummary::counts).reduce(PaceCounts::plus);
        total.filter(|total| total.busy_hours >= PaceCounts::MIN_BUSY_HOURS).or(self.known_pace)
    }

    pub fn body_clock(&self) -> BodyClock {
        let mut clock = self.known_clock.map(|known| known.clock.clone()).unwrap_or_default();
        let learned_through = self.known_clock.map(|known| known.through);
        for day in self.days.iter().filter(|day| Some(day.date) > learned_through) {
            clock.learn(day.date, day.hours);
        }
        clock
    }

    fn weeks(&self, rules: &Rules) -> Weeks {
        let fortnight = self.latest_first().take_while(|day| self.today.days_since(day.date) <= 14);
        let active_seconds: Seconds = fortnight.map(|day| Seconds::from(day.active)).sum();
        Weeks {
            hours: (active_seconds / 2 / HOUR) as u32,
            limit: if rules.textbook { 0 } else { rules.week_hours },
            days_since_day_off: self.days_in_row(DaySummary::is_day_at_work) + 1,
        }
    }

    /// Counts the dates in a row, back from yesterday, that pass the test.
    fn days_in_row(&self, passes: impl Fn(&DaySummary) -> bool) -> u32 {
        let mut count = 0;
        for (day, age) in self.latest_first().zip(1..) {
            if self.today.days_since(day.date) != age || !passes(day) {
                break;
            }
            count += 1;
        }
        count
    }

    /// Gives the mean of the last ten peaks, rounded down, or `None` if there are none.
    fn mean_peak(&self) -> Option<Score> {
        let total: Score = self.last_ten().map(|day| day.peak).sum();
        total.checked_div(self.last_ten().count() as u32)
    }

    /// Finds the day that weighs most on today. Of equals, it takes the latest.
    fn heaviest(&self, today_began: UnixTime, rules: &Rules) -> Option<CarriedPeak> {
        let mut heaviest: Option<CarriedPeak> = None;
        let mut next_began = today_began;
        for day in self.last_ten() {
            let span = day.first_and_last();
            let time_off = match span {
                Some([_, last]) if !rules.textbook => Some(next_began - last.unix),
                _ => None,
            };
            let days_ago = self.today.days_since(day.date);
            let carried = CarriedPeak { days_ago, peak: day.peak, time_off };
            if heaviest.is_none_or(|heaviest| carried.points() > heaviest.points()) {
                heaviest = Some(carried);
            }
            next_began = span.map_or(next_began, |[first, _]| first.unix);
        }
        heaviest
    }

    fn latest_first(&self) -> impl Iterator<Item = &DaySummary> {
        self.days.iter().rev().map(|day| &**day)
    }
}
