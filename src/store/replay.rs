//! Rebuilds the fold from the checkpoint and the journal, and moves the checkpoint on.

use anyhow::Result;

use super::checkpoint::{Checkpoint, Offsets, Premises, Progress};
use super::journal::Journal;
use super::sealed::{self, Seal};
use super::{Look, OpenDay, Store, journal_line, past};
use crate::fatigue::{Event, Fold, Past, sort_by_time};
use crate::time::{Day, UnixTime};

const CHECKPOINT: &str = "checkpoint";
/// The checkpoint is rewritten once this many events had to be read beyond it.
const EVENTS_PER_CHECKPOINT: usize = 32;
/// The newest events stay out of it, because the next report may well be dated among them.
const EVENTS_HELD_BACK: usize = 12;

/// What was found on disk.
#[derive(Default)]
struct Found {
    checkpoint: Checkpoint,
    seal: Option<Seal>,
    days: Vec<Day>,
    first_problem: Option<anyhow::Error>,
}

/// A fold, and the events that it has yet to take.
pub struct Replay {
    found: Found,
    now: UnixTime,
    premises: Premises,
    fold: Fold,
    /// The fold has taken the events up to this second.
    through: UnixTime,
    events: Vec<Event>,
    offsets: Offsets,
    checkpoint_is_stale: bool,
}

/// The journal's events beyond some offsets, and the offsets reached.
#[derive(Default)]
struct Appended {
    events: Vec<Event>,
    offsets: Offsets,
}

pub struct Folded {
    found: Found,
    fold: Fold,
    /// Set when the checkpoint is due to move.
    progress: Option<Progress>,
}

impl Found {
    fn or_default<T: Default>(&mut self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|problem| {
            self.first_problem.get_or_insert(problem);
            T::default()
        })
    }
}

impl Replay {
    /// Starts early enough to take `coming`, events that are not in the journal.
    pub fn load(store: &Store, coming: &[Event]) -> Self {
        let mut replay = Self::at_the_last_closing(store);
        let progress = replay.found.checkpoint.progress.take();
        let had_progress = progress.is_some();
        if progress.and_then(|progress| replay.resume(&store.journal, progress, coming)).is_none() {
            replay.read_the_open_day(&store.journal);
            replay.checkpoint_is_stale |= had_progress;
        }
        replay
    }

    pub fn open_day(store: &Store) -> OpenDay {
        let mut replay = Self::at_the_last_closing(store);
        replay.read_the_open_day(&store.journal);
        replay.events.retain(|event| event.at.unix <= store.now);
        sort_by_time(&mut replay.events);
        OpenDay {
            start: replay.fold,
            events: replay.events,
            unreadable: replay.found.first_problem,
        }
    }

    fn at_the_last_closing(store: &Store) -> Self {
        let mut found = Found::default();
        // The checkpoint is written last and read first, so the past is never behind it.
        if let Some((checkpoint, seal)) =
            found.or_default(sealed::read(&store.own_file(CHECKPOINT)))
        {
            (found.checkpoint, found.seal) = (checkpoint, Some(seal));
        }
        let mut past = Past {
            history: found.or_default(past::read_history(store.paths)),
            body_clock: found.or_default(past::read_body_clock(store.paths)),
        };
        found.checkpoint.unfiled.iter().for_each(|day| past.close(day));
        found.days = found.or_default(store.journal.days());

        let mut fold = Fold::new(past, store.rules);
        let closing = found.checkpoint.latest_closing(store.now);
        fold.walk = closing.map(|it| it.walk.clone()).unwrap_or_default();
        let premises = Premises {
            closed_at: closing.map(|it| it.at),
            rules: store.rules,
            body_clock_offset: fold.offset,
        };
        Self {
            found,
            now: store.now,
            premises,
            through: fold.walk.last_event().unwrap_or(-1),
            fold,
            events: Vec::new(),
            offsets: Offsets::new(),
            checkpoint_is_stale: false,
        }
    }

    fn read_the_open_day(&mut self, journal: &Journal) {
        let appended = self.read_since(journal, Offsets::new()).unwrap_or_default();
        self.take_on(appended);
    }

    /// Skips ahead to `progress`, if it still holds.
    fn resume(&mut self, journal: &Journal, progress: Progress, coming: &[Event]) -> Option<()> {
        if progress.premises != self.premises || progress.through > self.now {
            return None;
        }
        let appended = self.read_since(journal, progress.offsets)?;
        let skipped = self.through + 1..=progress.through;
        if appended.events.iter().chain(coming).any(|event| skipped.contains(&event.at.unix)) {
            return None;
        }
        self.events = journal_line::parse(progress.pending.as_bytes()).collect();
        self.take_on(appended);
        (self.fold.walk, self.through) = (progress.walk, progress.through);
        Some(())
    }

    /// None if a file no longer reaches its offset.
    fn read_since(&mut self, journal: &Journal, mut offsets: Offsets) -> Option<Appended> {
        let needed = Journal::days_between(self.through, self.now);
        for &day in self.found.days.iter().filter(|day| needed.contains(day)) {
            offsets.entry(day).or_default();
        }
        let mut events = Vec::new();
        for (&day, offset) in &mut offsets {
            let reached = self.found.or_default(journal.read(day, *offset, &mut events));
            *offset = reached.or((*offset == 0).then_some(0))?;
        }
        Some(Appended { events, offsets })
    }

    fn take_on(&mut self, Appended { events, offsets }: Appended) {
        self.checkpoint_is_stale = events.len() >= EVENTS_PER_CHECKPOINT;
        self.events.extend(events.into_iter().filter(|event| event.at.unix > self.through));
        self.offsets = offsets;
    }

    /// Takes out the events that the journal has already, and those of closed days.
    pub fn drop_known(mut self, events: &mut Vec<Event>) {
        self.events.sort_unstable();
        events.retain(|it| it.at.unix > self.through && self.events.binary_search(it).is_err());
    }

    pub fn fold(mut self, coming: &[Event]) -> Folded {
        self.events.extend(coming.iter().filter(|event| event.at.unix > self.through));
        sort_by_time(&mut self.events);
        let until = |time: UnixTime| self.events.partition_point(|event| event.at.unix <= time);
        let due = until(self.now);
        let settled =
            due.checked_sub(EVENTS_HELD_BACK).map_or(0, |it| until(self.events[it].at.unix - 1));

        self.fold.advance(&self.events[..settled]);
        let progress = self.checkpoint_is_stale.then(|| Progress {
            premises: self.premises,
            walk: self.fold.walk.clone(),
            through: self.events[..settled].last().map_or(self.through, |event| event.at.unix),
            offsets: self.offsets,
            pending: journal_line::format(&self.events[settled..]),
        });
        self.fold.advance(&self.events[settled..due]);
        Folded { found: self.found, fold: self.fold, progress }
    }
}

impl Folded {
    /// Nothing is lost if this gives up: the journal has it all, and the next report tries again.
    pub fn save_if_due(&self, store: &Store) -> Option<()> {
        let closed_a_day = !self.fold.closings.is_empty();
        let mut checkpoint = self.found.checkpoint.clone();
        let reopened_a_day = checkpoint.reopen_days_closed_early(store.now);
        let is_crowded = self.found.days.len() >= Journal::CROWDED;
        if !(closed_a_day || reopened_a_day || is_crowded || self.progress.is_some()) {
            return None;
        }
        let writer = store.try_writer()?;
        let path = store.own_file(CHECKPOINT);
        let current: Option<(Checkpoint, Seal)> = sealed::read(&path).unwrap_or_default();
        if current.map(|(_, seal)| seal) != self.found.seal {
            return None;
        }

        checkpoint.add_closings(&self.fold.closings);
        checkpoint.progress = self.progress.clone().filter(|_| !closed_a_day);
        if !checkpoint.unfiled.is_empty()
            && past::file_days(&writer, store.paths, &checkpoint.unfiled).is_ok()
        {
            checkpoint.unfiled.clear();
        }
        sealed::write(&writer, &path, &checkpoint).ok()?;

        let closed_until = checkpoint.latest_closing(store.now).and_then(|it| it.walk.last_event());
        // Files after the last counted event hold only an agent that was left running.
        let open_day = Journal::days_between(
            closed_until.unwrap_or(0),
            self.fold.walk.last_event().unwrap_or(0),
        );
        store.journal.prune(&self.found.days, &open_day, store.now);
        Some(())
    }

    pub fn into_look(self, unwritten: Option<anyhow::Error>) -> Look {
        Look { fold: self.fold, unreadable: self.found.first_problem, unwritten }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fatigue::{Kind, Rules};
    use crate::store::Paths;
    use crate::time::{DAY, Stamp};

    #[test]
    fn of_two_hooks_that_would_close_the_same_day_only_the_first_saves() {
        let folder = tempfile::tempdir().unwrap();
        let [history, chrono] = ["history", "chrono"].map(|name| folder.path().join(name));
        let paths = Paths { folder: folder.path().into(), history, chrono };
        let store = Store::new(&paths, Rules::default(), 2 * DAY);
        let presence = |unix| Event { at: Stamp { unix, utc_offset: 0 }, kind: Kind::Presence };
        store.journal.append(&mut vec![presence(DAY), presence(2 * DAY)]).unwrap();

        let fold = || Replay::load(&store, &[]).fold(&[]);
        let saved = [fold(), fold()].map(|folded| folded.save_if_due(&store));
        assert_eq!(saved, [Some(()), None]);
        assert_eq!(fold().save_if_due(&store), None, "nothing is due any more");
        assert_eq!(std::fs::read_to_string(&paths.history).unwrap(), "0 0\n");
    }
}
