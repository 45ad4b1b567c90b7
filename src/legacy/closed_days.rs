//! What has to go with v1's events for each closed day to read as it was stored.

use std::collections::{BTreeMap, BTreeSet};

use crate::fatigue::{DaySummary, PaceWeights, Scoring, StoredFact};
use crate::hours::{Event, Kind};
use crate::replay::Entry;
use crate::time::{Day, HOUR, Stamp, UnixTime, Zone};

type Days = BTreeMap<Day, DaySummary>;

/// Drops the end of a night shift whose evening v1 has pruned. That end would begin the next date,
/// and put every later night out of step. Its day's summary covers it.
pub fn drop_stray_nights(entries: &mut Vec<Entry>, stored: &Days) {
    let times: BTreeSet<_> = entries.iter().map(|entry| entry.at().unix).collect();
    for day in stored.values() {
        let Some([first, last]) = day.first_and_last() else { continue };
        let span = first.unix..=last.unix;
        let lacks_start = times.range(span.clone()).next().is_some_and(|&began| began > first.unix);
        if lacks_start {
            entries.retain(|entry| {
                !span.contains(&entry.at().unix) || entry.at().waking_day() <= day.date
            });
        }
    }
}

/// Makes a summary for each day that lacks events, and the scoring of each that has any. `offset`
/// is the body clock's latest.
pub fn facts(
    events: &[Entry],
    stored: &Days,
    weights: &BTreeMap<Day, PaceWeights>,
    offset: i32,
    zone: &Zone,
) -> Vec<Entry> {
    let commands = commands_by_second(events);
    let mut stamps: Vec<_> = events.iter().map(Entry::at).collect();
    stamps.sort_unstable();

    let mut entries = Vec::new();
    for day in stored.values() {
        let began = stamps.iter().find(|&&at| is_within(day, at));
        if let Some(&began) = began {
            let scoring = Scoring {
                pace_weights: weights.get(&day.date).copied().unwrap_or_default(),
                offset,
            };
            entries
                .push(Entry::StoredFact(began, Box::new(StoredFact::Scoring(day.date, scoring))));
        }
        // Of some days only the peak was stored, and then any event serves.
        let (is_whole, first) = match day.first_and_last() {
            Some([first, last]) => (has_every_event(day, [first, last], &commands), first),
            None => (began.is_some(), zone.time_on(day.date, 12 * HOUR)),
        };
        if !is_whole {
            entries.push(Entry::StoredFact(first, Box::new(StoredFact::Summary(day.clone()))));
        }
    }
    entries
}

/// Counts the commands in each second that has an event of any kind.
fn commands_by_second(events: &[Entry]) -> BTreeMap<UnixTime, u32> {
    let mut commands = BTreeMap::new();
    for entry in events {
        let count = commands.entry(entry.at().unix).or_default();
        if matches!(entry, Entry::Event(Event { kind: Kind::Command { .. }, .. })) {
            *count += 1;
        }
    }
    commands
}

fn is_within(day: &DaySummary, at: Stamp) -> bool {
    match day.first_and_last() {
        Some([first, last]) => (first.unix..=last.unix).contains(&at.unix),
        None => at.waking_day() == day.date,
    }
}

fn has_every_event(
    day: &DaySummary,
    [first, last]: [Stamp; 2],
    commands: &BTreeMap<UnixTime, u32>,
) -> bool {
    let has_both_ends = commands.contains_key(&first.unix) && commands.contains_key(&last.unix);
    let kept: u32 = commands.range(first.unix..=last.unix).map(|(_, count)| count).sum();
    has_both_ends && kept >= day.commands
}
