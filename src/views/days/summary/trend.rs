//! The latest full weeks against the earliest, among weeks that were measured in the same way.

use serde::Serialize;

use super::Run;
use crate::time::Day;
use crate::views::days::wording::estimated;
use crate::views::days::{Basis, Days, Row, Week};

/// Each side has this many weeks, or half of all if there are too few.
const WEEKS_COMPARED: usize = 4;

#[derive(Serialize)]
pub struct Trend {
    #[serde(skip)]
    pub basis: Basis,
    pub latest: Period,
    /// It is `None` if there is only one week.
    pub earliest: Option<Period>,
    /// How much longer a week is in the latest period.
    pub difference_minutes: Option<i64>,
}

/// Some full weeks. The minutes are those of their mean week.
#[derive(Serialize)]
pub struct Period {
    #[serde(serialize_with = "Day::as_text")]
    pub from: Day,
    #[serde(serialize_with = "Day::as_text")]
    pub until: Day,
    pub weeks: u32,
    pub days_at_work: u32,
    /// The days that are in runs of three or more days off.
    pub days_of_time_off: u32,
    pub active_minutes_a_week: u32,
    pub late_minutes_a_week: u32,
    pub weekend_minutes_a_week: u32,
    #[serde(skip)]
    mondays: Vec<Day>,
}

impl Trend {
    /// Compares the full weeks that have this basis. Returns `None` if there are none.
    pub fn of(days: &Days, basis: Basis) -> Option<Self> {
        let weeks = full_weeks(days, basis);
        let count = WEEKS_COMPARED.min(weeks.len() / 2);
        let latest = Period::of(&weeks[weeks.len().saturating_sub(count.max(1))..], days)?;
        let earliest = Period::of(&weeks[..count], days);
        let difference_minutes = earliest.as_ref().map(|earliest| {
            i64::from(latest.active_minutes_a_week) - i64::from(earliest.active_minutes_a_week)
        });
        Some(Self { basis, latest, earliest, difference_minutes })
    }

    /// Writes one of its lengths, marked if it is an estimate.
    pub fn written(&self, minutes: u32) -> String {
        estimated(minutes, self.basis == Basis::Estimate)
    }

    pub fn compares(&self, monday: Day) -> bool {
        let Some(earliest) = &self.earliest else { return false };
        earliest.mondays.contains(&monday) || self.latest.mondays.contains(&monday)
    }
}

impl Period {
    fn of(weeks: &[Week], days: &Days) -> Option<Self> {
        let times_off: Vec<Run> = Run::times_off(days).collect();
        let dates = weeks.iter().flat_map(|week| week.monday.through(week.monday.plus(6)));
        let dates_off = dates.filter(|&date| times_off.iter().any(|run| run.holds(date)));
        Some(Self {
            from: weeks.first()?.monday,
            until: weeks.last()?.monday.plus(6),
            weeks: weeks.len() as u32,
            days_at_work: weeks.iter().map(|week| week.days_at_work).sum(),
            days_of_time_off: dates_off.count() as u32,
            active_minutes_a_week: mean(weeks, |week| week.active_minutes),
            late_minutes_a_week: mean(weeks, |week| week.late_minutes),
            weekend_minutes_a_week: mean(weeks, |week| week.weekend_minutes),
            mondays: weeks.iter().map(|week| week.monday).collect(),
        })
    }
}

fn mean(weeks: &[Week], figure: fn(&Week) -> u32) -> u32 {
    weeks.iter().map(figure).sum::<u32>() / weeks.len() as u32
}

fn full_weeks(days: &Days, wanted: Basis) -> Vec<Week> {
    let mut weeks = Vec::new();
    for rows in days.by_week() {
        let week = Week::of(rows, days.today());
        if week.is_full() && basis_of(&week, rows) == Some(wanted) {
            weeks.push(week);
        }
    }
    weeks
}

/// Says how a week's hours are known. Returns `None` if they compare with no other week's.
fn basis_of(week: &Week, days: &[Row]) -> Option<Basis> {
    if week.imported {
        return if days.iter().any(|day| day.was_seen) { None } else { Some(Basis::Estimate) };
    }
    // An earlier version kept nothing of such a day but its peak.
    if days.iter().any(|day| day.is_day_at_work && day.active_minutes.is_none()) {
        return None;
    }
    Some(Basis::Seen)
}
