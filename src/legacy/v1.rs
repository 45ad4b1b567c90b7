//! Reads format v1. As it did then, a damaged line or file counts as missing.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::fatigue::{BodyClock, Curve, DaySummary, MAX_SCORE, PaceCounts, PaceWeights, Score};
use crate::hash::{hash, shortened};
use crate::hours::{Claim, Correction};
use crate::journal::line;
use crate::os::files;
use crate::replay::Entry;
use crate::settings::Paths;
use crate::state::checksummed;
use crate::text::meaningful_lines;
use crate::time::{Day, PLAUSIBLE_TIMES, Stamp, UnixTime};

pub struct Stored {
    pub entries: Vec<Entry>,
    /// The closed days.
    pub days: BTreeMap<Day, DaySummary>,
    /// What each recent day was scored with.
    pub weights: BTreeMap<Day, PaceWeights>,
    /// The body clock, after the last day that it has learned if that is known.
    pub body_clock: Option<(Option<Day>, BodyClock)>,
    pub surveyed: Option<PaceCounts>,
}

/// A line of `v1/days`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct DayLine {
    date: Day,
    first: (UnixTime, i32),
    last: (UnixTime, i32),
    active: u32,
    longest: u32,
    breaks: u32,
    commands: u32,
    turns: u32,
    errors: u32,
    peak: Score,
    from: i32,
    curve: Vec<i8>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PaceFile {
    days: BTreeMap<Day, PaceRecord>,
    surveyed: Option<PaceCounts>,
}

#[derive(Deserialize)]
struct PaceRecord {
    counts: PaceCounts,
    shares: Option<PaceWeights>,
}

impl Stored {
    /// Reads the `v1` folder, `history` and `chrono`.
    ///
    /// Fails if a file cannot be read, so that the migration is tried again.
    pub fn read(folder: &Path, paths: &Paths) -> Result<Self> {
        let mut entries = Vec::new();
        for path in files::list(&folder.join("journal"))? {
            entries.extend(events_in(&files::read(&path)?.unwrap_or_default()));
        }
        let pace: PaceFile = checksummed::read(&folder.join("pace"))?.unwrap_or_default();

        let mut days = BTreeMap::new();
        for (date, peak) in peaks_in(&files::read_text(&paths.history)?.unwrap_or_default()) {
            let day = days.entry(date).or_insert(DaySummary::empty(date));
            day.peak = day.peak.max(peak);
        }
        let lines = files::read(&folder.join("days"))?.unwrap_or_default();
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let Some(line) = checksummed::parse::<DayLine>(line, ' ') else { continue };
            let busy_hours = pace.days.get(&line.date).map_or(0, |day| day.counts.busy_hours);
            days.insert(line.date, line.into_summary(busy_hours));
        }
        Ok(Self {
            entries,
            days,
            weights: pace
                .days
                .iter()
                .filter_map(|(&date, day)| Some((date, day.shares?)))
                .collect(),
            body_clock: body_clock_in(&files::read_text(&paths.chrono)?.unwrap_or_default()),
            surveyed: pace.surveyed,
        })
    }
}

impl DayLine {
    fn into_summary(self, busy_hours: u32) -> DaySummary {
        let mut day = DaySummary::empty(self.date);
        for (unix, utc_offset) in [self.first, self.last] {
            day.include(Stamp { unix, utc_offset });
        }
        day.active = self.active;
        day.longest = self.longest;
        day.breaks = self.breaks;
        day.commands = self.commands;
        day.turns = self.turns;
        day.errors = self.errors;
        day.busy_hours = busy_hours;
        day.peak = self.peak;
        day.curve = Curve::from_stored(self.from, &self.curve);
        day
    }
}

/// Parses a journal file. A v1 line lacks its id, and the name of Claude Code. Which events came
/// before a reset was told by the order of the lines.
fn events_in(file: &[u8]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut copies = HashMap::new();
    for line in line::lines(file) {
        let copy: &mut u32 = copies.entry(line).or_default();
        *copy += 1;
        let id = shortened(hash(&[line.as_bytes(), &copy.to_le_bytes()]));
        let endings = [format!(" id={id:x} after= made=0"), " claude".into()];
        let entry = endings.iter().find_map(|ending| line::parse_line(&format!("{line}{ending}")));
        match entry {
            Some(Entry::Correction(reset)) => {
                let made = reset.at.unix;
                let claim = Claim::reset_after(entries.iter().filter_map(Entry::event), made);
                entries.push(Entry::Correction(Correction { claim, made, ..reset }));
            }
            other => entries.extend(other),
        }
    }
    entries
}

fn peaks_in(history: &str) -> impl Iterator<Item = (Day, Score)> {
    meaningful_lines(history).filter_map(|(_, line)| {
        let (date, peak) = line.split_once(char::is_whitespace)?;
        Some((date_in(date)?, MAX_SCORE.min(peak.trim().parse().ok()?)))
    })
}

fn body_clock_in(chrono: &str) -> Option<(Option<Day>, BodyClock)> {
    let counters: Vec<u32> =
        items_of("hours", chrono).map(|counter| counter.parse().ok()).collect::<Option<_>>()?;
    let decayed_on = items_of("day", chrono).find_map(date_in);
    // A bootstrap decays the counters up to a day that they have yet to learn.
    let through = items_of("learned", chrono)
        .filter_map(date_in)
        .max()
        .max(decayed_on.map(|day| day.plus(-1)));
    Some((through, BodyClock { counters: counters.try_into().ok()?, decayed_on }))
}

/// Splits the last value of a key at its commas.
fn items_of<'a>(key: &str, chrono: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let pairs = meaningful_lines(chrono).filter_map(|(_, line)| line.split_once('='));
    let (_, value) = pairs.filter(|(name, _)| name.trim() == key).last().unwrap_or_default();
    value.split(',').map(str::trim)
}

/// Parses a count of days since 1970.
fn date_in(text: &str) -> Option<Day> {
    text.parse().ok().map(Day).filter(|date| PLAUSIBLE_TIMES.contains(&date.start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn history_keeps_its_good_lines() {
        let peaks: Vec<_> =
            peaks_in("20002\t55\r\n\njunk\n20001  140\n20003 -4\n-7 5\n20004").collect();
        assert_eq!(peaks, [(Day(20_002), 55), (Day(20_001), 100)]);
    }

    #[test]
    fn chrono_needs_24_counters_and_may_have_unknown_keys() {
        assert_eq!(body_clock_in("hours=1,2,3\nday=20000\n"), None);
        let text = format!("seen=9\r\nhours = {}7\r\nday = 20000\r\n", "0, ".repeat(23));
        let (through, clock) = body_clock_in(&text).unwrap();
        assert_eq!((through, clock.counters[23]), (Some(Day(19_999)), 7));
    }
}
