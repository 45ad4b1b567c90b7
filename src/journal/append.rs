//! Adds to the journal.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{CurrentState, Journal};
use crate::hours::{Event, Site};
use crate::replay::Entry;
use crate::state::{DeletedBy, Slot, StateFile};
use crate::time::{Day, MINUTE};

/// `remote` exists if the latest prompt was over ssh, or in a container with no zone. It stays for
/// as long as `always-remote` does.
pub const REMOTE_PROMPT: StateFile<()> = StateFile::keyed("local/prompt", DeletedBy::Purge);

/// The clock may be slow, but a transcript with wild dates must not leave a file for each.
const FUTURE_DATES_TAKEN: usize = 24;

impl Journal<'_> {
    /// Appends the events and loads the state. Events that cannot be stored still count in it.
    pub fn report(&self, events: Vec<Event>) -> CurrentState {
        let entries = self.entries_for(events);
        match self.append(&entries) {
            Ok(()) => self.load_for_hook(),
            Err(error) => CurrentState { problem: Some(error), ..self.load_with(&entries) },
        }
    }

    /// Appends the events without loading the state, for a hook that draws nothing.
    pub fn record(&self, events: Vec<Event>) -> Result<()> {
        self.append(&self.entries_for(events))
    }

    /// Appends the entries, apart from those for a time that has been forgotten.
    pub fn append(&self, entries: &[Entry]) -> Result<()> {
        let Some(earliest) = entries.iter().map(|entry| entry.at().unix).min() else {
            return Ok(());
        };
        self.state.check_ownership()?;
        // `forget` takes nothing later than now, so a hook's fresh entries are spared a file read.
        if earliest >= self.now - MINUTE {
            return self.files.append(entries, self.now);
        }
        let first = self.remembered_from();
        let kept: Vec<_> =
            entries.iter().filter(|entry| entry.at().unix >= first).cloned().collect();
        self.files.append(&kept, self.now)
    }

    /// Notes whether this shell is remote. It knows that, where the watcher and the agents may not.
    pub fn note_whether_remote(&self) {
        let mark = self.remote_mark();
        let was_remote = mark.exists();
        if self.world.is_remote() == was_remote {
            return;
        }
        if !was_remote {
            mark.try_save(&());
        } else if !self.is_always_remote() {
            mark.delete();
        }
    }

    fn is_always_remote(&self) -> bool {
        self.lasting_remote_mark().exists()
    }

    /// Has every later event marked as remote, whatever its shell says.
    ///
    /// Fails if the marks cannot be written.
    pub fn become_always_remote(&self) -> Result<()> {
        // In this order, no prompt deletes the one that hooks go by.
        for mark in [self.lasting_remote_mark(), self.remote_mark()] {
            if !mark.exists() {
                mark.save(&())?;
            }
        }
        Ok(())
    }

    /// Leaves it to the next prompt again to say whether events are remote.
    pub fn stop_being_always_remote(&self) {
        self.lasting_remote_mark().delete();
    }

    /// Says whether this machine's zone may not be the person's.
    pub fn is_remote(&self) -> bool {
        self.world.is_remote() || self.remote_mark().exists()
    }

    fn lasting_remote_mark(&self) -> Slot<'_, ()> {
        REMOTE_PROMPT.named(self.state, "always-remote")
    }

    fn remote_mark(&self) -> Slot<'_, ()> {
        REMOTE_PROMPT.named(self.state, "remote")
    }

    /// Turns events into entries, which are marked if this shell is remote.
    fn entries_for(&self, mut events: Vec<Event>) -> Vec<Entry> {
        let dates = events.iter().map(|event| Day::of(event.at.unix));
        let future: BTreeSet<Day> = dates.filter(|&date| date > self.files.today).collect();
        if let Some(too_far) = future.into_iter().nth(FUTURE_DATES_TAKEN) {
            events.retain(|event| event.at.unix < too_far.start());
        }
        let is_remote = !events.is_empty() && self.is_remote();
        let site = if is_remote { Site::Remote } else { Site::InPerson };
        events.into_iter().map(|event| Entry::Event(Event { site, ..event })).collect()
    }
}
