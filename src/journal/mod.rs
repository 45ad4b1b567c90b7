//! The journal: its lines, appending to it, snapshots of its replay, and forgetting. It names no
//! feature. docs/contributing/storage.md describes the lines.

mod append;
mod cache;
mod corrections;
mod current;
mod date_files;
mod fact_line;
mod forget;
mod known_days;
pub mod line;
mod progress;
mod replaying;

use anyhow::Result;

pub use self::corrections::MadeCorrection;
pub use self::current::CurrentState;
use self::date_files::DateFiles;
pub use self::known_days::KnownDays;
use crate::fatigue::Rules;
use crate::os::World;
use crate::replay::Entry;
use crate::settings::Settings;
use crate::state::{Declaration, StateFolder};
use crate::time::{Day, UnixTime};

pub const FILES: &[Declaration] = &[
    date_files::FOLDER,
    cache::FOLDER,
    append::REMOTE_PROMPT.declaration,
    forget::FORGOTTEN_BEFORE.declaration,
];

pub struct Journal<'a> {
    /// The folder that it is in.
    pub state: StateFolder<'a>,
    pub files: DateFiles,
    /// Why the journal is known to lack something. A command that loads it reports that.
    pub known_gap: Option<String>,
    /// Loading it writes nothing, not even a snapshot.
    is_dry_run: bool,
    world: &'a World,
    rules: Rules,
    now: UnixTime,
}

impl<'a> Journal<'a> {
    pub fn open(world: &'a World, settings: &'a Settings) -> Self {
        Self::open_at(world, settings, world.now.unix)
    }

    /// Opens the journal as of `now`, for a view that outlives the time at which it started.
    pub fn open_at(world: &'a World, settings: &'a Settings, now: UnixTime) -> Self {
        let state = settings.state_folder();
        let files = DateFiles { folder: state.path_of(&date_files::FOLDER), today: Day::of(now) };
        let rules = settings.rules.clone();
        Self { state, files, known_gap: None, is_dry_run: false, world, rules, now }
    }

    /// Opens the journal for a command that has promised to change nothing.
    pub fn open_for_dry_run(world: &'a World, settings: &'a Settings) -> Self {
        Self { is_dry_run: true, ..Self::open(world, settings) }
    }

    /// Closes the journal to other users, if a restore has left it open to them.
    pub fn make_private(&self) {
        if !self.is_dry_run && self.state.check_ownership().is_ok() {
            self.files.make_private();
        }
    }

    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Lists the dates in UTC that the journal has, oldest first.
    pub fn dates(&self) -> Result<Vec<Day>> {
        self.files.dates()
    }

    /// Reads a date's entries as they are stored: in any order, and maybe more than once.
    pub fn entries_on(&self, date: Day) -> Result<Vec<Entry>> {
        self.files.read(date)
    }

    /// Says whether canary keeps anything in the state folder, which may have other uses too.
    pub fn has_files(&self) -> bool {
        self.state.has_been_written() || self.dates().is_ok_and(|dates| !dates.is_empty())
    }

    /// Fails as a hook's next write would.
    pub fn check_writable(&self) -> Result<()> {
        self.state.check_writable(&self.files.folder)
    }
}
