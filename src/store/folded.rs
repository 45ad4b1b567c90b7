//! A finished replay, which can move the checkpoint on and file the days that it closed.

use super::checkpoint::{Basis, Checkpoint, Progress};
use super::checksummed::{self, Checksum};
use super::found::{CHECKPOINT, Found};
use super::journal::Journal;
use super::{Look, Store, past};
use crate::fatigue::{Closing, Fold, Records};
use crate::time::{Day, UnixTime};

pub struct Folded {
    pub found: Found,
    pub fold: Fold,
    /// One for each of the fold's closings.
    pub bases: Vec<Basis>,
    /// Set when the checkpoint is due to move.
    pub progress: Option<Progress>,
}

impl Folded {
    pub fn is_due(&self, now: UnixTime) -> bool {
        let Found { checkpoint, undo, is_incomplete, days, .. } = &self.found;
        let has_news = !self.fold.closings.is_empty()
            || undo.is_some()
            || checkpoint.has_a_day_closed_early(now)
            || self.has_relearned()
            || self.progress.is_some();
        // A peak worked out from part of the facts waits for the rest, until the journal is crowded.
        has_news && !is_incomplete || days.len() >= Journal::CROWDED
    }

    /// Nothing is lost if this gives up: the journal has it all, and the next report tries again.
    pub fn save_if_due(&self, store: &Store) -> Option<()> {
        if !self.is_due(store.now) {
            return None;
        }
        let writer = store.try_writer()?;
        let path = store.own_file(CHECKPOINT);
        let current: Option<(Checkpoint, Checksum)> = checksummed::read(&path).unwrap_or_default();
        if current.map(|(_, checksum)| checksum) != self.found.checksum {
            return None;
        }

        let mut checkpoint = self.found.checkpoint.clone();
        checkpoint.reopen_days_closed_early(store.now);
        checkpoint.add_closings(&self.fold.closings, &self.bases, store.now);
        checkpoint.progress =
            if self.fold.closings.is_empty() { self.progress.clone() } else { None };
        if self.found.undo.is_some() || self.has_relearned() || !checkpoint.unfiled.is_empty() {
            let (undo, closed) = (self.found.undo.as_ref(), &checkpoint.unfiled);
            // The records go first, since a filed peak with none looks like version 0.1's.
            let records = store.file_records(&writer, &self.found.relearned, undo, closed);
            // Days that this fails to take are taken at a later closing.
            let dates: Vec<Day> = closed.iter().map(|day| day.date).collect();
            let _ = store.file_diary(&writer, &dates, &self.fold.past);
            if past::file_days(&writer, store.paths, undo, closed).and(records).is_ok() {
                checkpoint.unfiled.clear();
            }
        }
        checksummed::write(&writer, &path, &checkpoint).ok()?;

        let final_through =
            checkpoint.latest_final_closing(store.now).and_then(Closing::last_event);
        // Files after the last counted event hold only an agent that was left running.
        let needed = Journal::days_between(
            final_through.unwrap_or(0),
            self.fold.present.last_event().unwrap_or(0),
        );
        store.journal.prune(&self.found.days, &needed, store.now);
        Some(())
    }

    fn has_relearned(&self) -> bool {
        self.found.relearned != Records::default()
    }

    pub fn into_look(self, unwritten: Option<anyhow::Error>) -> Look {
        Look { fold: self.fold, unreadable: self.found.first_problem, unwritten }
    }
}
