//! The peaks of closed days.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Band, MAX_SCORE, Score};
use crate::time::Day;

const DAYS_KEPT: usize = 10;
/// Peaks dated after the day being closed mean that a clock was wrong, then or now. Nobody can
/// tell which, so they are kept too.
const LATER_DAYS_KEPT: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History(BTreeMap<Day, Score>);

pub fn is_past_the_limit(peak: Score) -> bool {
    Band::of(peak) == Band::Dead
}

impl History {
    /// The higher peak wins.
    pub fn insert(&mut self, day: Day, peak: Score) {
        let known = self.0.entry(day).or_default();
        *known = peak.min(MAX_SCORE).max(*known);
    }

    pub fn close(&mut self, day: Day, peak: Score) {
        self.insert(day, peak);
        let later = self.0.range(day.next()..).take(LATER_DAYS_KEPT);
        self.0 = self.kept_before(day.next()).chain(later.map(copied)).collect();
    }

    pub fn peaks(&self) -> impl Iterator<Item = (Day, Score)> {
        self.0.iter().map(copied)
    }

    pub fn peak_on(&self, day: Day) -> Option<Score> {
        self.0.get(&day).copied()
    }

    /// The run of days past the limit that ends yesterday.
    pub fn streak(&self, today: Day) -> u32 {
        let unbroken = |&((&day, &peak), age): &((&Day, &Score), i64)| {
            today.days_since(day) == age && is_past_the_limit(peak)
        };
        self.0.range(..today).rev().zip(1..).take_while(unbroken).count() as u32
    }

    /// Whether `raw` is no higher than the mean of the earlier peaks.
    pub fn is_usual(&self, today: Day, raw: Score) -> bool {
        let (days, total) = self
            .kept_before(today)
            .fold((0, 0), |(days, total), (_, peak)| (days + 1, total + peak));
        days > 0 && raw * days <= total
    }

    pub(super) fn kept_before(&self, today: Day) -> impl Iterator<Item = (Day, Score)> {
        self.0.range(..today).rev().take(DAYS_KEPT.max(self.streak(today) as usize)).map(copied)
    }
}

fn copied((&day, &peak): (&Day, &Score)) -> (Day, Score) {
    (day, peak)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closed(peaks: impl IntoIterator<Item = (i32, Score)>) -> History {
        let mut history = History::default();
        peaks.into_iter().for_each(|(day, peak)| history.close(Day(day), peak));
        history
    }

    #[test]
    fn the_higher_peak_wins() {
        assert_eq!(closed([(1, 60), (1, 40)]), closed([(1, 60)]));
    }

    #[test]
    fn ten_days_are_kept_however_old() {
        let days: Vec<_> =
            closed((0..15).map(|n| (n * 100, 50))).peaks().map(|it| it.0.0).collect();
        assert_eq!(days, (5..15).map(|n| n * 100).collect::<Vec<_>>());
    }

    #[test]
    fn a_running_streak_is_kept_whole_and_pruned_once_broken() {
        let mut history = closed((0..15).map(|day| (day, 91)));
        assert_eq!(history.streak(Day(15)), 15);
        assert_eq!(history.streak(Day(16)), 0);
        history.close(Day(15), 90);
        assert_eq!((history.streak(Day(16)), history.peaks().count()), (0, 10));
    }

    #[test]
    fn closing_a_day_under_a_slow_clock_spares_the_real_days() {
        let history = closed((1000..1010).map(|day| (day, 50)).chain([(5, 1)]));
        assert_eq!(history.peaks().count(), 11);
    }
}
