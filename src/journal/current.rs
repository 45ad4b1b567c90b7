//! Replays the journal up to now, from the latest snapshot that still holds.

use anyhow::{Error, Result};

use super::Journal;
use super::cache::{Snapshot, SnapshotTime};
use super::progress::Progress;
use super::replaying::Period;
use crate::fatigue::{Fold, Reading};
use crate::hash::hash;
use crate::hours::Calendar;
use crate::replay::{Entry, Observer, Outcome, Replay};
use crate::time::{HOUR, Seconds, Stamp, UnixTime, Zone};

/// The latest snapshot is rewritten once this many entries had to be read beyond it.
const ENTRIES_PER_SNAPSHOT: usize = 32;
/// The newest events stay out of it, because the next report may well be dated among them.
const EVENTS_HELD_BACK: usize = 16;
const LONGEST_HELD_BACK: Seconds = HOUR;

/// What the journal up to now comes to.
pub struct CurrentState {
    pub fold: Fold,
    pub calendar: Calendar,
    /// The time is in the person's zone, which on a remote machine may not be the machine's.
    pub now: Stamp,
    pub zone: Zone,
    /// What could not be read or written. Hooks use the rest regardless.
    pub problem: Option<anyhow::Error>,
}

/// The state, with the snapshot that would spare the next hook its work.
struct Loaded {
    state: CurrentState,
    latest: Option<Snapshot>,
}

impl CurrentState {
    pub fn reading(&self) -> Reading {
        self.fold.reading(self.now)
    }

    /// Says when the person was last known to be working or at the screen.
    pub fn last_seen(&self) -> Option<UnixTime> {
        self.fold.last_active().map(|at| at.unix).max(self.calendar.last_input())
    }

    /// Fails if something could not be read. That suits a command, which says what is wrong.
    pub fn strict(mut self) -> Result<Self> {
        match self.problem.take() {
            Some(problem) => Err(problem),
            None => Ok(self),
        }
    }
}

impl Journal<'_> {
    /// Loads the state for a hook, which trusts that nobody has edited an old file by hand.
    pub fn load_for_hook(&self) -> CurrentState {
        let basis = self.latest_basis();
        let loaded = self.resume_latest_snapshot(basis).unwrap_or_else(|| self.replay_today(basis));
        if let Some(snapshot) = &loaded.latest {
            self.save_snapshot(SnapshotTime::Latest, snapshot);
        }
        loaded.state
    }

    /// Loads the state for a command. It checks every file that the answer depends on, and sets the
    /// hooks right if they would give another.
    pub fn load(&self) -> CurrentState {
        self.make_private();
        let basis = self.latest_basis();
        let for_hooks = self.resume_latest_snapshot(basis);
        let Loaded { mut state, latest } = self.replay_today(basis);
        let hooks_agree = for_hooks.is_some_and(|hooks| {
            hooks.state.fold == state.fold && hooks.state.calendar == state.calendar
        });
        if !hooks_agree && let Some(snapshot) = latest {
            self.save_snapshot(SnapshotTime::Latest, &snapshot);
        }
        state.problem = self.known_gap.clone().map(Error::msg).or(state.problem);
        state
    }

    /// Loads the state for a hook, with entries that could not be stored.
    pub(super) fn load_with(&self, unstored: &[Entry]) -> CurrentState {
        let from = unstored.iter().map(|entry| entry.at().unix).fold(self.now, UnixTime::min);
        let progress =
            self.replay(Period { from, until: self.now }, unstored, None, &mut Fold::take);
        self.state_of(progress)
    }

    /// Shows `observer` every happening from `from` to `until`, and maybe some earlier ones.
    pub fn observe(&self, from: UnixTime, until: UnixTime, observer: Observer) -> Outcome {
        self.replay(Period { from, until }, &[], None, observer).replay.outcome
    }

    /// Stands for the files that the latest snapshot depends on, apart from today's.
    fn latest_basis(&self) -> u64 {
        hash(&[&self.files.change_mark().to_le_bytes(), &self.files.today.0.to_le_bytes()])
    }

    /// Loads the latest snapshot and takes in the journal lines written since.
    ///
    /// Returns `None` if the snapshot is missing or stale, if a new line is dated before it, or if
    /// the new lines change the hours before it.
    fn resume_latest_snapshot(&self, basis: u64) -> Option<Loaded> {
        let snapshot = self.snapshot(SnapshotTime::Latest).filter(|found| found.basis == basis)?;
        let mut progress = Progress::resume(snapshot, &self.files)?;
        let read_through = progress.replay.intake().timesheet.read_through();
        if read_through > self.now {
            return None;
        }
        let entries = progress.read_on(self.files.today, &self.files)?;
        if entries.iter().any(|entry| Replay::safely_before(entry.at().unix) < read_through) {
            return None;
        }
        let is_worth_saving = entries.len() >= ENTRIES_PER_SNAPSHOT;
        progress.replay.add(entries);
        if is_worth_saving {
            self.plan_latest_snapshot(&mut progress, basis);
        }
        progress.finish(self.now, self.now, &mut Fold::take).ok()?;
        Some(self.loaded(progress))
    }

    fn replay_today(&self, basis: u64) -> Loaded {
        let now = Period { from: self.now, until: self.now };
        self.loaded(self.replay(now, &[], Some(basis), &mut Fold::take))
    }

    /// Reads as far as no report is likely to be dated, and plans a snapshot there.
    pub(super) fn plan_latest_snapshot(&self, progress: &mut Progress, basis: u64) {
        let timesheet = &progress.replay.intake().timesheet;
        let newest = timesheet.time_with_events_after(EVENTS_HELD_BACK, self.now);
        let time = newest.map_or(0, Replay::safely_before).max(self.now - LONGEST_HELD_BACK);
        progress.replay.read_to(time);
        progress.plan_snapshot(SnapshotTime::Latest, basis);
    }

    fn loaded(&self, mut progress: Progress) -> Loaded {
        let latest = progress.snapshots.pop().map(|(_, snapshot)| snapshot);
        Loaded { state: self.state_of(progress), latest }
    }

    fn state_of(&self, progress: Progress) -> CurrentState {
        let zone = match progress.replay.intake().timesheet.home_offset() {
            Some(home) if home != self.world.now.utc_offset && self.is_remote() => {
                Zone::fixed(home)
            }
            _ => self.world.zone.clone(),
        };
        let Outcome { calendar, fold } = progress.replay.outcome;
        CurrentState { fold, calendar, now: zone.stamp(self.now), zone, problem: progress.problem }
    }
}
