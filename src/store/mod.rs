//! The state folder: the journal, a cache of its fold, and this machine's own small files.
//!
//! docs/contributing/storage.md describes each file.

mod access;
mod append;
mod backups;
mod cache;
mod checksummed;
mod corrections;
mod disabled;
pub mod exchange;
mod fact_line;
mod forget;
mod import;
mod install_record;
mod journal;
mod journal_line;
mod known_days;
mod load;
mod migration;
mod notes;
mod progress;
mod purge;
mod replaying;
mod sessions;
mod speech;
mod watcher;
mod writer;

use std::path::PathBuf;

use anyhow::Result;

pub use self::corrections::MadeCorrection;
pub use self::import::Importer;
pub use self::install_record::InstallRecord;
use self::journal::Journal;
pub use self::known_days::KnownDays;
pub use self::load::CurrentState;
pub use self::notes::{FindingsSeen, HistoryFiles, Marks};
pub use self::purge::purge;
pub use self::sessions::SessionFile;
pub use self::speech::SpeechLock;
pub use self::watcher::WatcherLock;
use crate::fatigue::Rules;
use crate::os::World;
use crate::replay::Entry;
use crate::settings::{Paths, Settings};
use crate::time::{Day, UnixTime};

pub struct Store<'a> {
    world: &'a World,
    paths: &'a Paths,
    rules: Rules,
    now: UnixTime,
    journal: Journal,
}

impl<'a> Store<'a> {
    pub fn open(world: &'a World, settings: &'a Settings) -> Self {
        Self::open_at(world, settings, world.now.unix)
    }

    /// For a view that outlives the time at which it started.
    pub fn open_at(world: &'a World, settings: &'a Settings, now: UnixTime) -> Self {
        let Settings { paths, rules, .. } = settings;
        let journal = Journal { folder: paths.folder.join("journal"), today: Day::of(now) };
        let store = Self { world, paths, rules: rules.clone(), now, journal };
        // A hook carries on regardless, and a command's look meets the problem again.
        store.migration_problem();
        store
    }

    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The dates in UTC that the journal has, oldest first.
    pub fn dates(&self) -> Result<Vec<Day>> {
        self.journal.dates()
    }

    /// As they are stored: in any order, and maybe more than once.
    pub fn entries_on(&self, date: Day) -> Result<Vec<Entry>> {
        self.journal.read(date)
    }

    fn own_file(&self, name: &str) -> PathBuf {
        self.paths.folder.join("local").join(name)
    }
}
