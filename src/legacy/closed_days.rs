//! What has to go with v1's events for each closed day to read as it was stored.

use std::collections::{BTreeMap, BTreeSet};

use crate::fatigue::{DaySummary, PaceWeights, Scoring, StoredFact};
use crate::hours::{Event, Kind};
use crate::replay::Entry;
use crate::time::{Day, HOUR, Stamp, Zone};

type Days = BTreeMap<Day, DaySummary>;

/// v1 pruned by date, which could leave the end of a night shift without its evening. That end
/// would begin the next date, and put every later night out of step. Its day's summary covers it.
pub fn drop_stray_nights(entries: &mut Vec<Entry>, stored: &Days) {
    let times: BTreeSet<_> = entries.iter().map(|entry| entry.at().unix).collect();
    for (date, [first, last]) in
        stored.values().filter_map(|it| Some((it.date, it.first_and_last()?)))
    {
        let span = first.unix..=last.unix;
        if times.range(span.clone()).next().is_some_and(|&began| began > first.unix) {
            entries.retain(|it| !span.contains(&it.at().unix) || it.at().waking_day() <= date);
        }
    }
}

/// A summary for each day that lacks events, and the scoring of each that has any. `offset` is the
/// body clock's latest.
pub fn facts(
    events: &[Entry],
    stored: &Days,
    shares: &BTreeMap<Day, PaceWeights>,
    offset: i32,
    zone: &Zone,
) -> Vec<Entry> {
    let commands_in = |entry: &Entry| {
        u32::from(matches!(entry, Entry::Event(Event { kind: Kind::Command { .. }, .. })))
    };
    let mut commands = BTreeMap::new();
    events.iter().for_each(|it| *commands.entry(it.at().unix).or_default() += commands_in(it));
    // The first event of each date serves for a day of which only the peak was stored.
    let mut starts: Vec<_> = events.iter().map(Entry::at).collect();
    starts.sort_unstable();

    let mut entries = Vec::new();
    for day in stored.values() {
        let span = day.first_and_last();
        let is_its_own = |at: &&Stamp| match span {
            Some([first, last]) => (first.unix..=last.unix).contains(&at.unix),
            None => at.waking_day() == day.date,
        };
        let began = starts.iter().find(is_its_own);
        let is_whole = span.map_or(began.is_some(), |[first, last]| {
            let has_both_ends = [first, last].iter().all(|at| commands.contains_key(&at.unix));
            let kept: u32 = commands.range(first.unix..=last.unix).map(|(_, count)| count).sum();
            has_both_ends && kept >= day.commands
        });
        let mut know = |at, fact| entries.push(Entry::StoredFact(at, Box::new(fact)));
        if let Some(&began) = began {
            let shares = shares.get(&day.date).copied().unwrap_or_default();
            know(began, StoredFact::Scoring(day.date, Scoring { shares, offset }));
        }
        if !is_whole {
            let [first, _] = span.unwrap_or([zone.time_on(day.date, 12 * HOUR); 2]);
            know(first, StoredFact::Summary(day.clone()));
        }
    }
    entries
}
