//! The setting `work_hours`: where in each date a working day can be.

use anyhow::{Context, Result, ensure};
use chrono::{Weekday, WeekdaySet};
use serde::{Deserialize, Serialize};

use super::spans::Span;
use crate::text::{means_off, means_on};
use crate::time::{
    ClockRange, DAY, DAY_TURNS_AT, Day, HOUR, Seconds, Stamp, split_range, weekday_named,
};

const MONDAY_TO_FRIDAY: u8 = 0b001_1111;
const WEEKEND: u8 = 0b110_0000;
const EVERY_DAY: u8 = MONDAY_TO_FRIDAY | WEEKEND;

const OFFICE_HOURS: Shift = Shift { weekdays: MONDAY_TO_FRIDAY, start: 8 * HOUR, end: 18 * HOUR };
const ALWAYS: Shift = Shift { weekdays: EVERY_DAY, start: DAY_TURNS_AT, end: DAY_TURNS_AT + DAY };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkHours {
    /// The working day is looked for within office hours.
    Auto,
    /// These hours count whole. With none, there is no working day.
    Named(Vec<Shift>),
}

/// The same hours on some days of the week.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shift {
    /// A bit for each day on which it begins, from Monday up.
    weekdays: u8,
    /// Both are counted from that day's midnight, so a night's end is beyond 24 hours.
    start: Seconds,
    end: Seconds,
}

impl WorkHours {
    /// Reads `auto`, `always`, `off`, or days and times such as `mon-thu 7-15, sat 10-13`.
    ///
    /// Fails, naming the part that it cannot read, on anything else.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        if text == "auto" || means_on(&text) {
            return Ok(Self::Auto);
        }
        if text == "always" {
            return Ok(Self::Named(vec![ALWAYS]));
        }
        if means_off(&text) {
            return Ok(Self::Named(Vec::new()));
        }
        parse_shifts(&text).map(Self::Named)
    }

    /// Lists the hours of a date, in a zone.
    pub fn on(&self, date: Day, utc_offset: i32) -> impl Iterator<Item = Span> {
        let midnight = date.start() - Seconds::from(utc_offset);
        let weekday = bit_of(date.weekday());
        self.shifts()
            .iter()
            .filter(move |shift| shift.weekdays & weekday != 0)
            .map(move |shift| midnight + shift.start..midnight + shift.end)
    }

    /// Lists the dates whose hours hold an instant, counting both ends of those hours.
    pub fn dates_holding(&self, at: Stamp) -> impl Iterator<Item = Day> {
        let today = at.date_before(0);
        [today.plus(-1), today].into_iter().filter(move |&date| {
            self.on(date, at.utc_offset).any(|hours| (hours.start..=hours.end).contains(&at.unix))
        })
    }

    /// Gives a bound on the time from the start of a date's hours to their end.
    pub fn longest_day(&self) -> Seconds {
        let earliest = self.shifts().iter().map(|shift| shift.start).min();
        let latest = self.shifts().iter().map(|shift| shift.end).max();
        latest.unwrap_or(0) - earliest.unwrap_or(0)
    }

    fn shifts(&self) -> &[Shift] {
        match self {
            Self::Auto => &[OFFICE_HOURS],
            Self::Named(shifts) => shifts,
        }
    }
}

/// Each part between commas has days, times or both. Days alone wait for the next times, as in
/// `mon, wed 9-17`. Times alone take the days before them, as in `mon-fri 9-12, 13-17`.
fn parse_shifts(text: &str) -> Result<Vec<Shift>> {
    let mut shifts: Vec<Shift> = Vec::new();
    let mut waiting_days = 0;
    for part in text.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
        let (days, times) = part.split_at(start_of_times(part));
        let days = days.trim_end_matches([' ', ':']);
        if !days.is_empty() {
            waiting_days |= parse_weekdays(days)
                .with_context(|| format!("`{days}` is not days such as mon-fri or sat"))?;
        }
        if times.is_empty() {
            continue;
        }
        let weekdays = match std::mem::take(&mut waiting_days) {
            0 => shifts.last().with_context(|| format!("`{times}` has no days"))?.weekdays,
            named => named,
        };
        let ClockRange { start, end } = ClockRange::parse(times)?;
        shifts.push(Shift { weekdays, start, end });
    }
    ensure!(waiting_days == 0 && !shifts.is_empty(), "the days have no times");
    Ok(shifts)
}

fn start_of_times(part: &str) -> usize {
    let digit = part.find(|character: char| character.is_ascii_digit());
    let starts = [digit, part.find("noon"), part.find("midnight")];
    starts.into_iter().flatten().min().unwrap_or(part.len())
}

fn parse_weekdays(text: &str) -> Option<u8> {
    match text {
        "daily" | "every day" | "everyday" => return Some(EVERY_DAY),
        "weekdays" => return Some(MONDAY_TO_FRIDAY),
        "weekend" | "weekends" => return Some(WEEKEND),
        _ => {}
    }
    let (first, last) = split_range(text).next().unwrap_or((text, text));
    let first = weekday_named(first)?;
    let last = weekday_named(last)?;
    let count = last.days_since(first) as usize + 1;
    Some(WeekdaySet::ALL.iter(first).take(count).map(bit_of).sum())
}

fn bit_of(weekday: Weekday) -> u8 {
    1 << weekday.num_days_from_monday()
}
