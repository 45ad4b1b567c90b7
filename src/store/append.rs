//! Adds to the journal.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{CurrentState, SessionFile, Store};
use crate::hours::Event;
use crate::replay::Entry;
use crate::time::{Day, MINUTE};

/// The clock may be slow, but a transcript with wild dates must not leave a file for each.
const FUTURE_DATES_TAKEN: usize = 24;

impl Store<'_> {
    /// Appends the events and loads the state. Events that cannot be stored still count in it.
    pub fn report(&self, events: Vec<Event>) -> CurrentState {
        let entries = self.marked(events);
        match self.append(&entries) {
            Ok(()) => self.load_for_a_hook(),
            Err(error) => CurrentState { problem: Some(error), ..self.load_with(&entries) },
        }
    }

    /// For a hook that draws nothing.
    pub fn record(&self, events: Vec<Event>) -> Result<()> {
        self.append(&self.marked(events))
    }

    /// Entries for a time that has been forgotten are left out.
    pub fn append(&self, entries: &[Entry]) -> Result<()> {
        let Some(earliest) = entries.iter().map(|entry| entry.at().unix).min() else {
            return Ok(());
        };
        self.check_ownership()?;
        if earliest >= self.now - MINUTE {
            return self.journal.append(entries, self.now);
        }
        let first = self.remembered_from();
        let kept: Vec<_> = entries.iter().filter(|it| it.at().unix >= first).cloned().collect();
        self.journal.append(&kept, self.now)
    }

    /// A shell's part. It knows whether it is remote, where the watcher and the agents may not.
    pub fn note_whether_remote(&self) {
        match (self.world.is_remote(), self.written_at(SessionFile::Remote).is_some()) {
            (true, false) => self.save_session_file(SessionFile::Remote, &()),
            (false, true) => self.delete_session_file(SessionFile::Remote),
            _ => {}
        }
    }

    pub(super) fn is_remote(&self) -> bool {
        self.world.is_remote() || self.written_at(SessionFile::Remote).is_some()
    }

    fn marked(&self, mut events: Vec<Event>) -> Vec<Entry> {
        let dates = events.iter().map(|event| Day::of(event.at.unix));
        let future: BTreeSet<Day> = dates.filter(|&date| date > self.journal.today).collect();
        if let Some(too_far) = future.into_iter().nth(FUTURE_DATES_TAKEN) {
            events.retain(|event| event.at.unix < too_far.start());
        }
        let is_remote = !events.is_empty() && self.is_remote();
        events.into_iter().map(|event| Entry::Event(Event { is_remote, ..event })).collect()
    }
}
