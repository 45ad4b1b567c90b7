//! What the days before a date mean for it: the pace, the body clock, the debt and the streak.

use std::borrow::Cow;

use super::{
    Band, BodyClock, CarriedPeak, DaySummary, KnownBodyClock, PaceCounts, Rules, Score, Scoring,
    Weeks,
};
use crate::time::{Day, HOUR, Seconds, UnixTime};

/// The usual peak, the debt and the pace each go by this many days.
const DAYS_COMPARED: usize = 10;

pub struct EarlierDays<'a> {
    pub(super) today: Day,
    /// Oldest first.
    pub(super) days: Vec<Cow<'a, DaySummary>>,
    pub(super) known_clock: Option<&'a KnownBodyClock>,
    pub(super) known_pace: Option<PaceCounts>,
    /// What today was scored with at the time, if the journal says.
    pub(super) scoring: Option<Scoring>,
}

pub fn is_deadly(peak: Score) -> bool {
    Band::of(peak) == Band::Dead
}

impl EarlierDays<'_> {
    /// The latest first.
    pub fn last_ten(&self) -> impl Iterator<Item = &DaySummary> {
        self.latest_first().take(DAYS_COMPARED)
    }

    pub fn scoring(&self, rules: &Rules) -> Scoring {
        let pace = self.usual_pace();
        let Scoring { shares, offset, .. } = self.scoring.unwrap_or_else(|| Scoring {
            shares: pace.map(PaceCounts::shares).unwrap_or_default(),
            offset: self.body_clock().rhythm().offset().unwrap_or(0),
            ..Scoring::default()
        });
        Scoring {
            shares: if rules.textbook { Default::default() } else { shares },
            offset: rules.chrono_offset.unwrap_or(offset),
            is_pace_awaited: !rules.textbook && pace.is_none() && shares.actions == 1.0,
        }
    }

    /// None while there is too little to go by.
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

    /// The run of days that ends yesterday, each with a peak in the dead band.
    pub(super) fn streak(&self) -> u32 {
        self.run_of(|day| is_deadly(day.peak))
    }

    pub(super) fn weeks(&self, rules: &Rules) -> Weeks {
        let fortnight = self.latest_first().take_while(|day| self.today.days_since(day.date) <= 14);
        Weeks {
            hours: (fortnight.map(|day| Seconds::from(day.active)).sum::<Seconds>() / 2 / HOUR)
                as u32,
            limit: if rules.textbook { 0 } else { rules.week_hours },
            days_since_day_off: self.run_of(DaySummary::is_a_day_at_work) + 1,
        }
    }

    /// How many dates in a row, back from yesterday, are of this kind.
    fn run_of(&self, is_of_the_kind: impl Fn(&DaySummary) -> bool) -> u32 {
        let is_unbroken = |&(day, age): &(&DaySummary, i64)| {
            self.today.days_since(day.date) == age && is_of_the_kind(day)
        };
        self.latest_first().zip(1..).take_while(is_unbroken).count() as u32
    }

    /// Whether `raw` is no higher than the mean of the last ten peaks.
    pub(super) fn is_usual(&self, raw: Score) -> bool {
        let days = self.last_ten().count() as u32;
        days > 0 && raw * days <= self.last_ten().map(|day| day.peak).sum()
    }

    /// The day that weighs most; of equals, the latest. `today_began` ends the latest time off.
    pub(super) fn heaviest(&self, today_began: UnixTime, rules: &Rules) -> Option<CarriedPeak> {
        let (mut heaviest, mut next_began) = (None::<CarriedPeak>, today_began);
        for day in self.last_ten() {
            let span = day.first_and_last();
            let time_off = span.filter(|_| !rules.textbook).map(|[_, last]| next_began - last.unix);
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
