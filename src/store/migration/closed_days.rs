//! What has to go with v1's events for each closed day to read as it was stored.

use std::collections::{BTreeMap, BTreeSet};

use crate::fatigue::{DaySummary, Entry, Knowledge, Replay, Rules, Scoring, Shares};
use crate::time::{Day, HOUR, Zone};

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
pub fn knowledge(
    events: &[Entry],
    stored: &Days,
    shares: &BTreeMap<Day, Shares>,
    offset: i32,
    zone: &Zone,
) -> Vec<Entry> {
    let lived = days_in(events.iter().cloned());
    let scored = |date: Day, offset: i32| {
        let [began, _] = lived.get(&date)?.first_and_last()?;
        let scoring = Scoring { shares: shares.get(&date).copied().unwrap_or_default(), offset };
        Some(Entry::Knowledge(began, Box::new(Knowledge::Scoring(date, scoring))))
    };

    // v1 did not keep the offset that a day was scored with, so it is found by trying, nearest first.
    let mut offsets: Vec<i32> = (-11..=12).collect();
    offsets.sort_by_key(|it| (it - offset).abs());
    let closed = || stored.values().filter(|day| lived.contains_key(&day.date));
    let mut best: BTreeMap<Day, (u32, i32)> =
        closed().map(|day| (day.date, (u32::MAX, offset))).collect();
    for offset in offsets {
        let scorings = closed().filter_map(|day| scored(day.date, offset));
        let tried = days_in(events.iter().cloned().chain(scorings));
        for (date, best) in &mut best {
            let misfit = misfit(&tried[date], &stored[date]);
            if misfit < best.0 {
                *best = (misfit, offset);
            }
        }
        if best.values().all(|&(misfit, _)| misfit == 0) {
            break;
        }
    }
    let mut entries: Vec<_> =
        best.into_iter().filter_map(|(date, (_, offset))| scored(date, offset)).collect();

    for day in stored.values() {
        if lived.get(&day.date).is_none_or(|own| lacks_events(own, day)) {
            let [first, _] = day.first_and_last().unwrap_or([zone.time_on(day.date, 12 * HOUR); 2]);
            entries.push(Entry::Knowledge(first, Box::new(Knowledge::Summary(day.clone()))));
        }
    }
    entries
}

/// The days that these entries make by themselves.
fn days_in(entries: impl Iterator<Item = Entry>) -> Days {
    let (mut replay, mut days) = (Replay::new(Rules::default()), Days::new());
    let entries: Vec<_> = entries.collect();
    let dates: BTreeSet<_> = entries.iter().map(|entry| Day::of(entry.at().unix)).collect();
    replay.add(entries);
    // A date at a time, since the fold forgets.
    for date in dates {
        replay.advance_to(date.next().start() - 1);
        days.extend(replay.fold.days.all().into_iter().map(|day| (day.date, day.into_owned())));
    }
    days
}

/// How far the scores that the day will show are from the stored ones. The peak has to be the
/// same. The curve may not be, since v1 worked it out apart.
fn misfit(lived: &DaySummary, stored: &DaySummary) -> u32 {
    let mut shown = lived.clone();
    if lacks_events(lived, stored) {
        shown.merge(stored);
    }
    let curve: BTreeMap<_, _> = shown.curve.points().collect();
    let gaps = stored.curve.points().filter_map(|(slot, it)| Some(curve.get(&slot)?.abs_diff(it)));
    if shown.peak == stored.peak { gaps.sum() } else { u32::MAX }
}

/// Only figures that no setting can move are compared.
fn lacks_events(lived: &DaySummary, stored: &DaySummary) -> bool {
    let spans = stored.first_and_last().zip(lived.first_and_last());
    spans.is_some_and(|([first, last], [began, ended])| {
        first.unix < began.unix
            || last.unix > ended.unix
            || stored.commands > lived.commands
            || stored.turns > lived.turns
            || stored.errors > lived.errors
    })
}
