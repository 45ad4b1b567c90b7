//! The state folder: an append-only journal of events, and what is derived from it.
//!
//! docs/files.md describes each file.

mod checkpoint;
mod cursors;
mod journal;
mod journal_line;
mod notes;
mod past;
mod replay;
mod sealed;
mod speech;
mod windows;
mod writer;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::journal::Journal;
pub use self::notes::{FindingsSeen, Marks, WiringNote};
use self::replay::Replay;
pub use self::speech::Floor;
use self::writer::Writer;
use crate::fatigue::{Event, Fold, Rules, sort_by_time};
use crate::time::UnixTime;

/// The stored format's version names the folder that holds it, so checking it costs nothing.
const FORMAT_FOLDER: &str = "v1";

pub struct Paths {
    pub folder: PathBuf,
    pub history: PathBuf,
    pub chrono: PathBuf,
}

pub struct Store<'a> {
    paths: &'a Paths,
    rules: Rules,
    now: UnixTime,
    journal: Journal,
}

/// The events up to now, folded, and whatever got in the way. Hooks use the fold regardless.
pub struct Outcome {
    pub fold: Fold,
    pub unreadable: Option<anyhow::Error>,
    pub unwritten: Option<anyhow::Error>,
}

impl Outcome {
    pub fn strict(self) -> Result<Fold> {
        self.unwritten.or(self.unreadable).map_or(Ok(self.fold), Err)
    }
}

impl<'a> Store<'a> {
    pub fn new(paths: &'a Paths, rules: Rules, now: UnixTime) -> Self {
        let journal = Journal::at(paths.folder.join(FORMAT_FOLDER).join("journal"));
        Self { paths, rules, now, journal }
    }

    /// Writes nothing, so a look cannot change a later score.
    pub fn look(&self) -> Outcome {
        Replay::load(self, &[]).fold(&[]).into_outcome(None)
    }

    /// Appends the events, then looks. Events that cannot be stored still count in this look.
    pub fn report(&self, mut events: Vec<Event>) -> Outcome {
        events.retain(|event| !event.is_too_late_to_report(self.now));
        if events.is_empty() {
            return self.look();
        }
        match self.check_ownership().and_then(|()| self.journal.append(&mut events)) {
            Ok(()) => {
                let folded = Replay::load(self, &[]).fold(&[]);
                folded.save_if_due(self);
                folded.into_outcome(None)
            }
            Err(error) => Replay::load(self, &events).fold(&events).into_outcome(Some(error)),
        }
    }

    /// As `report`, for events that may have been reported before. The fold would drop the
    /// repeats, but a cursor that cannot be saved would fill the journal with them.
    pub fn report_unless_known(&self, mut events: Vec<Event>) -> Outcome {
        events.retain(|event| !event.is_too_late_to_report(self.now));
        if !events.is_empty() {
            Replay::load(self, &events).drop_known(&mut events);
        }
        self.report(events)
    }

    pub fn open_day(&self) -> (Fold, Vec<Event>, Option<anyhow::Error>) {
        Replay::open_day(self)
    }

    /// Every event that is still in the journal, in time order.
    pub fn kept_events(&self) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for day in self.journal.days()? {
            self.journal.read(day, 0, &mut events)?;
        }
        sort_by_time(&mut events);
        Ok(events)
    }

    fn own_file(&self, name: &str) -> PathBuf {
        self.paths.folder.join(FORMAT_FOLDER).join(name)
    }

    fn try_writer(&self) -> Option<Writer> {
        self.check_ownership().ok()?;
        Writer::try_lock(&self.own_file("lock")).ok()
    }

    /// Files that root made under `sudo -E` would lock their owner out.
    pub fn check_ownership(&self) -> Result<()> {
        let belongs_to_a_user = |path: &Path| path.metadata().ok().map(|it| it.uid() != 0);
        let folder = &self.paths.folder;
        ensure!(
            !rustix::process::geteuid().is_root()
                || !folder.ancestors().filter_map(belongs_to_a_user).take(2).any(|it| it),
            "{} is another user's, so root leaves it alone; run this as that user",
            folder.display()
        );
        Ok(())
    }
}
