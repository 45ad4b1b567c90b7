//! What a replay finds on disk, and what got in its way.

use std::collections::BTreeMap;

use anyhow::Result;

use super::checkpoint::{Checkpoint, Undo};
use super::checksummed::{self, Checksum};
use super::journal::{Bookmark, Journal};
use super::{Store, past};
use crate::fatigue::{Closing, Event, Past, Records};
use crate::time::{Day, UnixTime};

pub const CHECKPOINT: &str = "checkpoint";

#[derive(Default)]
pub struct Found {
    pub checkpoint: Checkpoint,
    pub checksum: Option<Checksum>,
    /// Set if days have been reopened.
    pub undo: Option<Undo>,
    pub days: Vec<Day>,
    pub first_problem: Option<anyhow::Error>,
    /// Something that a day's peak depends on could not be read.
    pub is_incomplete: bool,
    pub has_old_progress: bool,
    /// Records of closed days that `pace` lacks, as after an upgrade.
    pub relearned: Records,
    filed: Past,
}

/// The journal's events beyond some bookmarks, and the bookmarks reached.
#[derive(Default)]
pub struct Appended {
    pub events: Vec<Event>,
    pub bookmarks: BTreeMap<Day, Bookmark>,
}

impl Found {
    pub fn read(store: &Store) -> Self {
        let mut found = Self::default();
        // The checkpoint is written last and read first, so the past is never behind it.
        if let Some((checkpoint, checksum)) =
            found.or_default(checksummed::read(&store.own_file(CHECKPOINT)))
        {
            (found.checkpoint, found.checksum) = (checkpoint, Some(checksum));
        }
        found.filed.history = found.or_default(past::read_history(store.paths));
        found.filed.body_clock = found.needed(past::read_body_clock(store.paths));
        found.filed.records = found.needed(store.records());
        found.days = found.needed(store.journal.days());
        found.has_old_progress = found.checkpoint.progress.iter().any(|it| !it.has_every_count);
        found.relearn(store);
        found
    }

    fn relearn(&mut self, store: &Store) {
        let Past { history, records, .. } = self.past();
        let today = *Journal::days_between(store.now, store.now).end();
        let lacks_a_record =
            |&day: &Day| day < today && history.peak_on(day).is_some() && records.of(day).is_none();
        let dates: Vec<Day> = self.days.iter().copied().filter(lacks_a_record).collect();
        if !dates.is_empty() {
            let events = self.needed(store.events_so_far());
            self.relearned = Records::from_journal(&dates, &events, store.rules);
            self.filed.records.fill_from(&self.relearned);
        }
    }

    /// As of the latest closing.
    pub fn past(&self) -> Past {
        let mut past = self.filed.clone();
        past::bring_up_to_date(&mut past, self.undo.as_ref(), &self.checkpoint.unfiled);
        past
    }

    /// The time up to which events belong to closed days.
    pub fn closed_through(&self, now: UnixTime) -> UnixTime {
        self.checkpoint.latest_closing(now).and_then(Closing::last_event).unwrap_or(-1)
    }

    /// Reads on in the files of the open day, and of any day that could be reopened. None if a
    /// file is no longer the one that its bookmark was made in.
    pub fn read_on(
        &mut self,
        store: &Store,
        mut bookmarks: BTreeMap<Day, Bookmark>,
    ) -> Option<Appended> {
        let through = self.closed_through(store.now);
        let from =
            self.checkpoint.reopenable_span(store.now).map_or(through, |it| it.start.min(through));
        let needed = Journal::days_between(from, store.now);
        for &day in self.days.iter().filter(|day| needed.contains(day)) {
            bookmarks.entry(day).or_default();
        }
        let mut events = Vec::new();
        for (&day, bookmark) in &mut bookmarks {
            match self.needed(store.journal.read(day, *bookmark, &mut events)) {
                Some(reached) => *bookmark = reached,
                None if bookmark.offset == 0 => {}
                None => return None,
            }
        }
        Some(Appended { events, bookmarks })
    }

    fn needed<T: Default>(&mut self, outcome: Result<T>) -> T {
        self.is_incomplete |= outcome.is_err();
        self.or_default(outcome)
    }

    fn or_default<T: Default>(&mut self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|problem| {
            self.first_problem.get_or_insert(problem);
            T::default()
        })
    }
}
