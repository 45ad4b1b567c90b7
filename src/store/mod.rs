//! The state folder: an append-only journal of events, and what is derived from it.
//!
//! docs/files.md describes each file.

mod access;
mod backups;
mod checkpoint;
mod checksummed;
mod diary;
mod disabled;
mod folded;
mod found;
mod journal;
mod journal_line;
mod notes;
mod past;
mod purge;
mod records;
mod replay;
mod sessions;
mod speech;
mod watcher;
mod wiring;
mod writer;

use std::path::PathBuf;

use anyhow::Result;

use self::journal::{Bookmark, Journal};
pub use self::notes::{FindingsSeen, HistoryFiles, Marks};
pub use self::purge::purge;
use self::replay::Replay;
pub use self::sessions::SessionFile;
pub use self::speech::SpeechLock;
pub use self::watcher::Post;
pub use self::wiring::WiringNote;
use crate::fatigue::{Event, Fold, Rules, sort_by_time};
use crate::settings::{Paths, Settings};
use crate::time::UnixTime;

/// The stored format's version names the folder that holds it, so checking it costs nothing.
const FORMAT_FOLDER: &str = "v1";

pub struct Store<'a> {
    paths: &'a Paths,
    rules: Rules,
    now: UnixTime,
    journal: Journal,
}

/// The events up to now, folded, and whatever got in the way. Hooks use the fold regardless.
pub struct Look {
    pub fold: Fold,
    pub unreadable: Option<anyhow::Error>,
    pub unwritten: Option<anyhow::Error>,
}

/// The day in progress, for telling it from its beginning.
pub struct OpenDay {
    /// The fold at the last closing.
    pub start: Fold,
    /// Every event since then that is due, in time order.
    pub events: Vec<Event>,
    pub unreadable: Option<anyhow::Error>,
}

impl Look {
    pub fn strict(self) -> Result<Fold> {
        self.unwritten.or(self.unreadable).map_or(Ok(self.fold), Err)
    }
}

impl<'a> Store<'a> {
    pub fn open(settings: &'a Settings, now: UnixTime) -> Self {
        Self::new(&settings.paths, settings.rules, now)
    }

    pub fn new(paths: &'a Paths, rules: Rules, now: UnixTime) -> Self {
        let journal = Journal::at(paths.folder.join(FORMAT_FOLDER).join("journal"));
        Self { paths, rules, now, journal }
    }

    /// Writes nothing, so a look cannot change a later score.
    pub fn look(&self) -> Look {
        Replay::load(self, &[]).fold(&[]).into_look(None)
    }

    /// Appends the events, then looks. Events that cannot be stored still count in this look.
    pub fn report(&self, mut events: Vec<Event>) -> Look {
        events.retain(|event| !event.is_too_late_to_report(self.now));
        if events.is_empty() {
            return self.look();
        }
        match self.append(&mut events) {
            Ok(()) => self.settle(),
            Err(error) => Replay::load(self, &events).fold(&events).into_look(Some(error)),
        }
    }

    /// As `report`, for events that may have been reported before. The fold would drop the
    /// repeats, but a cursor that cannot be saved would fill the journal with them.
    pub fn report_unless_known(&self, mut events: Vec<Event>) -> Look {
        events.retain(|event| !event.is_too_late_to_report(self.now));
        let replay = Replay::load(self, &events);
        replay.drop_known(&mut events);
        let folded = replay.fold(&events);
        if events.is_empty() {
            // Old repeats void the checkpoint, which may know of events that the journal has lost.
            return if folded.progress.is_some() { self.look() } else { folded.into_look(None) };
        }
        let starts_a_file =
            events.iter().any(|it| !folded.found.days.contains(&it.at.waking_day()));
        match self.append(&mut events) {
            Ok(()) if starts_a_file || folded.is_due(self.now) => self.settle(),
            outcome => folded.into_look(outcome.err()),
        }
    }

    fn append(&self, events: &mut Vec<Event>) -> Result<()> {
        self.check_ownership()?;
        self.journal.append(events)
    }

    /// Looks, and saves whatever that has made due.
    fn settle(&self) -> Look {
        let mut folded = Replay::load(self, &[]).fold(&[]);
        // What is filed comes from the journal itself, and never from a summary of it.
        if !folded.fold.closings.is_empty() || folded.found.has_old_progress {
            folded = Replay::load_whole(self).fold(&[]);
        }
        folded.save_if_due(self);
        folded.into_look(None)
    }

    pub fn open_day(&self) -> OpenDay {
        Replay::load_whole(self).into_open_day()
    }

    pub fn events_so_far(&self) -> Result<Vec<Event>> {
        let mut events = self.kept_events()?;
        events.retain(|event| event.at.unix <= self.now);
        Ok(events)
    }

    /// Every event that is still in the journal, in time order.
    pub fn kept_events(&self) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for day in self.journal.days()? {
            self.journal.read(day, Bookmark::default(), &mut events)?;
        }
        sort_by_time(&mut events);
        Ok(events)
    }

    fn own_file(&self, name: &str) -> PathBuf {
        self.paths.folder.join(FORMAT_FOLDER).join(name)
    }
}
