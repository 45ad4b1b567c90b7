//! The working days of docs/hours.md.

use std::collections::BTreeMap;

use super::intervals::Intervals;
use crate::time::{DAY, HOUR, MINUTE, Seconds, Stamp, UnixTime};

const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

#[derive(Clone)]
pub struct WorkHours {
    is_auto: bool,
    /// For each day of the week, from Monday, its hours in seconds from midnight.
    week: [Vec<(Seconds, Seconds)>; 7],
}

pub struct WorkingDays {
    pub time: Intervals,
    pub starts: Vec<Stamp>,
}

impl WorkHours {
    pub fn auto() -> Self {
        Self { is_auto: true, ..Self::parse("mon-fri 08:00-18:00").expect("it is in that form") }
    }

    /// Reads the setting, if its ranges are in the form `mon-fri 09:00-17:30` or `sat 10:00-13:00`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut hours = Self { is_auto: false, week: Default::default() };
        let ranges = match text {
            "auto" => return Some(Self::auto()),
            "off" => return Some(hours),
            "always" => "mon-sun 04:00-28:00",
            _ => text,
        };
        for range in ranges.split(", ") {
            let (days, times) = range.split_once(' ')?;
            let (first, last) = days.split_once('-').unwrap_or((days, days));
            let first = WEEKDAYS.iter().position(|&name| name == first)?;
            let last = WEEKDAYS.iter().position(|&name| name == last)?;
            let (start, end) = times.split_once('-')?;
            let start = clock_time(start)?;
            let end = clock_time(end)?;
            let end = if end < start { end + DAY } else { end };
            let last = if last < first { last + 7 } else { last };
            for day in first..=last {
                hours.week[day % 7].push((start, end));
            }
        }
        Some(hours)
    }

    pub fn working_days(
        &self,
        signs: &[Stamp],
        screen: &Intervals,
        struck: &Intervals,
    ) -> WorkingDays {
        let mut signs_by_date: BTreeMap<(i64, i32), Vec<UnixTime>> = BTreeMap::new();
        for sign in signs {
            let today = (sign.unix + i64::from(sign.utc_offset)).div_euclid(DAY);
            for date in [today - 1, today] {
                let mut hours = self.on(date, sign.utc_offset);
                if hours.any(|(start, end)| (start..=end).contains(&sign.unix)) {
                    signs_by_date.entry((date, sign.utc_offset)).or_default().push(sign.unix);
                }
            }
        }

        let mut pairs = Vec::new();
        let mut starts = Vec::new();
        for ((date, utc_offset), times) in signs_by_date {
            let first = times[0];
            let last = times[times.len() - 1];
            if last - first < 15 * MINUTE || times.iter().all(|&time| struck.holds_with_ends(time))
            {
                continue;
            }
            let mut day = Intervals::of(self.on(date, utc_offset));
            if self.is_auto {
                let unbroken = screen.pairs().filter(|&(start, end)| start <= last && first <= end);
                day = day.within(&Intervals::of(unbroken.chain([(first, last)])));
            }
            starts.extend(day.pairs().take(1).map(|(unix, _)| Stamp { unix, utc_offset }));
            pairs.extend(day.pairs());
        }
        WorkingDays { time: Intervals::of(pairs), starts }
    }

    fn on(&self, date: i64, utc_offset: i32) -> impl Iterator<Item = (UnixTime, UnixTime)> {
        let midnight = date * DAY - i64::from(utc_offset);
        // 1 January 1970 was a Thursday.
        let hours = &self.week[(date + 3).rem_euclid(7) as usize];
        hours.iter().map(move |(start, end)| (midnight + start, midnight + end))
    }
}

/// Reads a time in the form `09:00`.
pub fn clock_time(text: &str) -> Option<Seconds> {
    let (hour, minute) = text.split_once(':').filter(|(hour, _)| hour.len() == 2)?;
    Some(hour.parse::<Seconds>().ok()? * HOUR + minute.parse::<Seconds>().ok()? * MINUTE)
}
