//! docs/hours.md and docs/score.md, worked out the slow way: from the ledger's first fact each time,
//! with none of the program's code or files. Their numbers are written out again here on purpose.

mod agenda;
mod day;
mod habits;
mod hours;
mod intervals;
mod settings;
mod signs;
mod terms;
mod walk;
mod working_day;

use std::cmp::Ordering;
use std::collections::BTreeMap;

use self::day::Day;
pub use self::habits::DayRecord;
use self::habits::DayRecords;
pub use self::intervals::Intervals;
pub use self::settings::number_setting;
use self::signs::Sifted;
use self::terms::Terms;
use self::working_day::WorkHours;
use super::ledger::Ledger;
use crate::time::{MINUTE, Seconds, Stamp, UnixTime};

#[derive(Clone)]
pub struct Model {
    pub idle_threshold: Seconds,
    work_hours: WorkHours,
    half_life: Seconds,
    night_multiplier: i64,
    error_weight: i64,
    rep_weight: i64,
    debt_max: i64,
    week_hours: i64,
    day_hours: i64,
    /// The time is in seconds from midnight.
    stop_at: Seconds,
    dead_absolute: bool,
    /// This is `None` if it is learned.
    pub body_clock_offset: Option<i64>,
    textbook: bool,
}

/// The days up to an instant.
#[derive(Default)]
pub struct Days {
    /// That instant, in the person's zone.
    pub now: Stamp,
    pub earlier: Vec<Day>,
    /// Today is empty if the last day has ended and nothing has happened since.
    pub today: Day,
    /// The latest day, as it was then.
    ten_minutes_ago: Option<Day>,
    pub idle_seconds: Seconds,
    pub records: DayRecords,
    /// The seconds at the screen that were not work, by date.
    pub uncounted: BTreeMap<i64, Seconds>,
    /// When the latest break ended.
    pub last_return: Option<UnixTime>,
    /// When the person themselves was last known to be busy.
    pub human_until: UnixTime,
}

impl Model {
    pub fn terms_now(&self, days: &Days) -> Terms {
        let load = days.today.load.faded(self.left_after(days.idle_seconds));
        self.terms(&load, days.today.habits, days.now)
    }

    /// Compares the raw score with that of ten minutes ago.
    ///
    /// Returns `None` in the first ten minutes of a day, where the scenarios check it.
    pub fn trend(&self, days: &Days) -> Option<&'static str> {
        let raw = self.terms_now(days).raw();
        if days.idle_seconds > self.idle_threshold {
            return Some(if raw > 0 { "easing" } else { "stable" });
        }
        let then = Stamp { unix: days.now.unix - 10 * MINUTE, ..days.now };
        let day = days.ten_minutes_ago.as_ref().filter(|day| day.began == days.today.began)?;
        let load = day.load.faded(self.left_after(day.gap_to_look(then.unix)));
        let was_reset = days.today.reset_at > Some(then.unix);
        let earlier = if was_reset { 0 } else { self.terms(&load, day.habits, then).raw() };
        Some(match raw.cmp(&earlier) {
            Ordering::Less => "easing",
            Ordering::Equal => "stable",
            Ordering::Greater => "worsening",
        })
    }

    /// Gives a date's highest score at an active moment.
    pub fn highest(&self, days: &Days, date: i64) -> i64 {
        let mut raws =
            days.records.get(&date).map(|record| record.raws.clone()).unwrap_or_default();
        raws.sort_unstable();
        raws.dedup();
        let verdicts = raws
            .iter()
            .map(|&(peak, raw)| self.verdict(&days.records, date, peak, raw, days.now.unix));
        verdicts.map(|verdict| verdict.score).max().unwrap_or(0)
    }

    /// Gives the time that the rule takes for work, before any correction.
    pub fn uncorrected_work(&self, ledger: &Ledger, now: UnixTime) -> Intervals {
        self.hours(&Sifted::of(&ledger.facts_until(now)), &[]).work
    }
}

impl Days {
    /// Says when a date begins for `rested --day` and `forget`.
    pub fn beginning_of(&self, date: i64, four_in_the_morning: UnixTime) -> UnixTime {
        let evening = self.records.get(&(date - 1)).and_then(|record| record.last);
        let own = self.records.get(&date).and_then(|record| record.first);
        let after_the_night =
            evening.map_or(four_in_the_morning, |last| four_in_the_morning.max(last + 1));
        own.map_or(after_the_night, |first| after_the_night.min(first))
    }
}
