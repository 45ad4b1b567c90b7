//! The latest full weeks against the earliest, among weeks that were measured in the same way.

use serde::Serialize;

use super::Run;
use crate::time::Day;
use crate::views::days::wording::estimated;
use crate::views::days::{Days, Row, Week};

/// Each side has this many weeks, or half of all if there are too few.
const WEEKS_COMPARED: usize = 4;

/// How a week's hours are known.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Seen,
    Estimate,
}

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
    let first_seen = days.days.iter().find(|day| day.was_seen).map(|day| day.date);
    // A week with no work goes with the one before it, or else with the first that has some.
    let first_worked = days.by_week().find(|rows| is_worked(rows));
    let mut basis = first_worked.map_or(Some(Basis::Seen), |rows| basis_of(rows, first_seen));
    let mut weeks = Vec::new();
    for rows in days.by_week() {
        if is_worked(rows) {
            basis = basis_of(rows, first_seen);
        }
        let week = Week::of(rows, days.today());
        if week.is_full() && basis == Some(wanted) {
            weeks.push(week);
        }
    }
    weeks
}

fn is_worked(week: &[Row]) -> bool {
    week.iter().any(|day| day.is_day_at_work || day.active_minutes > Some(0))
}

/// Says how a week's hours are known. Returns `None` if they compare with no other week's.
fn basis_of(week: &[Row], first_seen: Option<Day>) -> Option<Basis> {
    let has_seen_day = week.iter().any(|day| day.was_seen);
    if week.iter().any(|day| day.imported) {
        return if has_seen_day { None } else { Some(Basis::Estimate) };
    }
    // An earlier version kept nothing of such a day but its peak.
    if week.iter().any(|day| day.is_day_at_work && day.active_minutes.is_none()) {
        return None;
    }
    // Before the bird saw anything, the work is only what the agents' transcripts hold.
    if week.iter().any(|day| day.is_day_at_work && Some(day.date) < first_seen) {
        return None;
    }
    Some(Basis::Seen)
}
