//! Folds the journal, from the latest snapshot that still holds.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Store;
use super::cache::{Snapshot, SnapshotTime};
use super::journal::Bookmark;
use crate::fatigue::{DaySummary, Entry, Event, Fold, MEMORY_DAYS, Observer, Reading, Replay};
use crate::hash::hash;
use crate::time::{Day, HOUR, Seconds, Stamp, UnixTime, Zone};

/// A day goes by the peaks of the days in memory, and each of those by the days in its own. The
/// extra week lets a replay that starts in the middle of a day fall into step.
const DATES_REPLAYED: i32 = 2 * MEMORY_DAYS + 7;
/// The start of today is kept, and those of this many dates before it, for `why` and late events.
const EARLIER_STARTS_KEPT: i32 = 3;
/// The latest snapshot is rewritten once this many entries had to be read beyond it.
const ENTRIES_PER_SNAPSHOT: usize = 32;
/// The newest events stay out of it, because the next report may well be dated among them.
const EVENTS_HELD_BACK: usize = 16;
const LONGEST_HELD_BACK: Seconds = HOUR;

/// The journal up to now, folded.
pub struct CurrentState {
    pub fold: Fold,
    /// In the person's zone, which on a remote machine may not be the machine's.
    pub now: Stamp,
    pub zone: Zone,
    /// What could not be read or written. Hooks use the fold regardless.
    pub problem: Option<anyhow::Error>,
}

/// A replay that has been given every file up to some date's.
struct Progress {
    replay: Replay,
    bookmark: Bookmark,
    is_partial: bool,
    problem: Option<anyhow::Error>,
}

impl CurrentState {
    pub fn reading(&self) -> Reading {
        self.fold.reading(self.now)
    }

    /// For a command, which says what is wrong.
    pub fn strict(mut self) -> Result<Self> {
        self.problem.take().map_or(Ok(self), Err)
    }
}

impl Store<'_> {
    /// For a hook. It trusts that nobody has edited an old file by hand.
    pub fn load_for_a_hook(&self) -> CurrentState {
        let basis = self.basis_of_the_latest();
        match self.resume_the_latest(basis) {
            Some((progress, new_entries)) => {
                self.finish(progress, (new_entries >= ENTRIES_PER_SNAPSHOT).then_some(basis))
            }
            None => self.finish(self.replay_today(true), Some(basis)),
        }
    }

    /// For a command. It checks every file that the answer depends on, and sets the hooks right.
    pub fn load(&self) -> CurrentState {
        let basis = self.basis_of_the_latest();
        let hooks = self.resume_the_latest(basis).map(|(progress, _)| self.finish(progress, None));
        let mut progress = self.replay_today(false);
        self.hold_back(&mut progress.replay);
        let snapshot =
            Snapshot::of(&progress.replay, basis, progress.bookmark, progress.is_partial);
        let mut state = self.finish(progress, None);
        if hooks.is_none_or(|hooks| hooks.fold != state.fold) {
            self.save_snapshot(SnapshotTime::Latest, &snapshot);
        }
        state.problem = self.migration_problem().or(state.problem);
        state
    }

    /// As `load_for_a_hook`, with entries that could not be stored.
    pub(super) fn load_with(&self, entries: Vec<Entry>) -> CurrentState {
        let from = entries.iter().map(|entry| entry.at().unix).fold(self.now, UnixTime::min);
        let mut progress = self.replay(Day::of(from), self.now, true, entries, &mut advance);
        progress.problem = None;
        self.finish(progress, None)
    }

    /// Shows `observer` every second from `from` to `until`, and maybe some earlier ones.
    pub fn observe(&self, from: UnixTime, until: UnixTime, observer: Observer) -> Fold {
        let mut replay = self.replay(Day::of(from), until, true, Vec::new(), observer).replay;
        replay.observe_to(until, observer);
        replay.fold
    }

    /// Every day from `first` to `last` that is known. `state` has the recent ones already.
    pub fn days(
        &self,
        state: &CurrentState,
        first: Day,
        last: Day,
    ) -> Result<BTreeMap<Day, DaySummary>> {
        let mut days = BTreeMap::new();
        let mut take = |fold: &Fold, from: Day| {
            let wanted =
                fold.days.all().into_iter().filter(|day| (from..=last).contains(&day.date));
            days.extend(wanted.map(|day| (day.date, day.into_owned())));
        };
        let remembered = Day::of(self.now).plus(2 - MEMORY_DAYS);
        if first < remembered {
            let read = first.plus(-MEMORY_DAYS - 7)..=last.min(remembered).plus(2);
            let (mut replay, mut unfinished) = (Replay::new(self.rules), first);
            for date in self.journal.dates()?.into_iter().filter(|date| read.contains(date)) {
                // A correction may run on into a date that has no file.
                replay.advance_to(Replay::safely_before(date.start()));
                take(&replay.fold, first.max(unfinished));
                replay.add(self.journal.read(date)?);
                unfinished = date.plus(-3);
            }
            replay.advance_to(read.end().next().start() - 1);
            take(&replay.fold, first.max(unfinished));
        }
        take(&state.fold, first.max(remembered));
        Ok(days)
    }

    fn basis_of_the_latest(&self) -> u64 {
        hash(&[&self.journal.change_mark().to_le_bytes(), &self.journal.today.0.to_le_bytes()])
    }

    /// With the number of entries that are new to it. None if it does not hold.
    fn resume_the_latest(&self, basis: u64) -> Option<(Progress, usize)> {
        let snapshot =
            self.snapshot(SnapshotTime::Latest).filter(|snapshot| snapshot.basis == basis)?;
        let (entries, bookmark) =
            self.journal.read_on(self.journal.today, snapshot.bookmark).ok()??;
        let (is_partial, count) = (snapshot.is_partial, entries.len());
        let mut replay = snapshot.into_replay();
        let is_too_late = |entry: &Entry| Replay::safely_before(entry.at().unix) < replay.through;
        if replay.through > self.now || entries.iter().any(is_too_late) {
            return None;
        }
        replay.add(entries);
        Some((Progress { replay, bookmark, is_partial, problem: None }, count))
    }

    fn replay_today(&self, may_be_partial: bool) -> Progress {
        self.replay(self.journal.today, self.now, may_be_partial, Vec::new(), &mut advance)
    }

    /// Starts no later than `from`. It folds the dates before that of `until`, and reads that one.
    fn replay(
        &self,
        from: Day,
        until: UnixTime,
        may_be_partial: bool,
        unstored: Vec<Entry>,
        observer: Observer,
    ) -> Progress {
        let (oldest, last) = (from.plus(-DATES_REPLAYED - EARLIER_STARTS_KEPT), Day::of(until));
        // These are taken before any file is read, so that a later write is never vouched for.
        let mut versions = Versions { store: self, known: BTreeMap::new() };
        let holds = |date: Day| {
            let snapshot = self.snapshot(SnapshotTime::Start(date))?;
            let is_usable = may_be_partial || !snapshot.is_partial;
            (is_usable && snapshot.basis == versions.basis_of(date)).then_some((date, snapshot))
        };
        let mut dates =
            self.snapshot_dates().into_iter().filter(|date| (oldest..=from).contains(date));
        let (first, is_partial, replay) = match dates.find_map(holds) {
            Some((date, snapshot)) => (date, snapshot.is_partial, snapshot.into_replay()),
            None => (oldest, false, Replay::new(self.rules)),
        };
        let kept = self.journal.today.plus(-EARLIER_STARTS_KEPT).max(first.next());
        let kept = kept.through(last).filter(|_| unstored.is_empty());
        let bases: BTreeMap<Day, u64> = kept.map(|date| (date, versions.basis_of(date))).collect();

        let mut progress =
            Progress { replay, bookmark: Bookmark::default(), is_partial, problem: None };
        progress.replay.add(unstored);
        for date in first.through(last) {
            progress.replay.observe_to(Replay::safely_before(date.start()), observer);
            if let Some(&basis) = bases.get(&date) {
                let snapshot =
                    Snapshot::of(&progress.replay, basis, Bookmark::default(), progress.is_partial);
                self.save_snapshot(SnapshotTime::Start(date), &snapshot);
            }
            let read = self.journal.read_on(date, Bookmark::default()).unwrap_or_else(|problem| {
                progress.is_partial = true;
                progress.problem.get_or_insert(problem);
                None
            });
            let (entries, bookmark) = read.unwrap_or_default();
            progress.replay.add(entries);
            progress.bookmark = bookmark;
        }
        progress
    }

    /// Folds what no report is likely to be dated among.
    fn hold_back(&self, replay: &mut Replay) {
        let newest = replay.time_with_events_after(EVENTS_HELD_BACK, self.now);
        replay
            .advance_to(newest.map_or(0, Replay::safely_before).max(self.now - LONGEST_HELD_BACK));
    }

    /// Folds the rest. With a basis, it saves the latest snapshot on the way.
    fn finish(&self, progress: Progress, basis: Option<u64>) -> CurrentState {
        let Progress { mut replay, bookmark, is_partial, problem } = progress;
        if let Some(basis) = basis {
            self.hold_back(&mut replay);
            self.save_snapshot(
                SnapshotTime::Latest,
                &Snapshot::of(&replay, basis, bookmark, is_partial),
            );
        }
        replay.advance_to(self.now);
        let home = replay.fold.home_offset(self.now);
        let is_away = |&offset: &i32| offset != self.world.now.utc_offset && self.is_remote();
        let zone = home.filter(is_away).map_or_else(|| self.world.zone.clone(), Zone::fixed);
        CurrentState { fold: replay.fold, now: zone.stamp(self.now), zone, problem }
    }
}

fn advance(fold: &mut Fold, events: &[Event]) {
    fold.advance(events);
}

/// The journal's files as they were when first asked about.
struct Versions<'a> {
    store: &'a Store<'a>,
    known: BTreeMap<Day, u64>,
}

impl Versions<'_> {
    /// Stands for all the files that the start of this date depends on.
    fn basis_of(&mut self, date: Day) -> u64 {
        let mut bytes = Vec::new();
        for earlier in date.plus(-DATES_REPLAYED).through(date.plus(-1)) {
            let version =
                self.known.entry(earlier).or_insert_with(|| self.store.journal.version(earlier));
            bytes.extend(version.to_le_bytes());
        }
        hash(&[&bytes])
    }
}
