//! Brings the past in from other programs' history, and says what it found.

pub mod history;
pub mod history_files;
mod importer;
mod outcome;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use self::history::Source;
use self::history_files::MOVED_HISTORIES;
use self::importer::Importer;
pub use self::outcome::Outcome;
use crate::hours::{Event, Kind};
use crate::journal::Journal;
use crate::os::{Deadline, World, output};
use crate::shells::Shell;
use crate::state::Declaration;
use crate::text::suggestion;
use crate::time::UnixTime;

pub const FILES: &[Declaration] = &[MOVED_HISTORIES.declaration];

/// A time before 1990 is a zero or a mistake.
const EARLIEST: UnixTime = 631_152_000;
/// Events are stored this many at a time, which bounds the memory.
const BATCH: usize = 100_000;
/// In a quick import, a source starts on no further file after this long. Each has its own time,
/// so that one with years of transcripts does not cost another its latest days.
const QUICK_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Options {
    /// Sources' names and files. If there are none, everything that can be found is imported.
    pub wanted: Vec<PathBuf>,
    pub since: UnixTime,
    pub until: Option<UnixTime>,
    pub is_dry_run: bool,
    /// A quick import leaves what is slow, and so what is oldest, for a later one.
    pub is_quick: bool,
}

/// Imports each source in turn, and shows `report` its outcome.
///
/// Fails if something wanted is no source or file, or the journal cannot be written. A file that
/// cannot be read is only a problem in its source's outcome.
pub fn import(
    world: &World,
    journal: &Journal,
    options: &Options,
    report: &mut dyn FnMut(Outcome) -> Result<()>,
) -> Result<()> {
    let mut importer = Importer::new(journal, &world.zone, options.is_dry_run)?;
    for (source, paths) in files_by_source(world, journal, &options.wanted)? {
        let source_import = SourceImport {
            world,
            options,
            importer: &mut importer,
            outcome: Outcome::new(source),
            batch: Vec::new(),
            stored: Ok(()),
        };
        report(source_import.run(&paths)?)?;
    }
    Ok(())
}

/// The import of one source, while it is under way.
struct SourceImport<'a, 'j> {
    world: &'a World,
    options: &'a Options,
    importer: &'a mut Importer<'j>,
    outcome: Outcome,
    batch: Vec<Event>,
    /// A sink cannot fail, so the first failure to store a batch waits here.
    stored: Result<()>,
}

impl SourceImport<'_, '_> {
    fn run(mut self, paths: &[PathBuf]) -> Result<Outcome> {
        let name = self.outcome.source.name();
        let deadline = Deadline::after(self.world.timeout(QUICK_TIME));
        for (index, path) in paths.iter().enumerate() {
            if self.options.is_quick && deadline.has_passed() {
                self.outcome.is_partial = true;
                break;
            }
            output::progress(&format!("{name}: file {} of {}", index + 1, paths.len()));
            match self.read(path) {
                Ok(is_whole) => self.outcome.is_partial |= !is_whole,
                Err(problem) => self.outcome.problems.push(problem),
            }
        }
        output::progress("");
        self.stored?;
        self.outcome.new += self.importer.add(self.batch)?;
        Ok(self.outcome)
    }

    /// Reads one file, and returns whether it read all of it.
    fn read(&mut self, path: &Path) -> Result<bool> {
        let source = self.outcome.source;
        let world = self.world;
        if self.options.is_quick {
            return source.read_quickly(path, world, &mut |time, kind| self.take(time, kind));
        }
        source.read(path, world, &mut |time, kind| self.take(time, kind))?;
        Ok(true)
    }

    fn take(&mut self, time: UnixTime, kind: Kind) {
        self.outcome.has_times = true;
        if !(EARLIEST..=self.world.now.unix).contains(&time) {
            self.outcome.impossible_times += 1;
        } else if (self.options.since..=self.options.until.unwrap_or(time)).contains(&time) {
            self.outcome.count(time, kind);
            self.batch.push(Event::new(self.world.zone.stamp(time), kind));
        }
        if self.batch.len() >= BATCH && self.stored.is_ok() {
            self.stored = self.store_batch();
        }
    }

    fn store_batch(&mut self) -> Result<()> {
        self.outcome.new += self.importer.add(std::mem::take(&mut self.batch))?;
        Ok(())
    }
}

type Files = Vec<(&'static dyn Source, Vec<PathBuf>)>;

/// Finds the files to read. A source with no file is left out, unless it was named.
fn files_by_source(world: &World, journal: &Journal, wanted: &[PathBuf]) -> Result<Files> {
    let mut named_sources = Vec::new();
    let mut given_files = Vec::new();
    for word in wanted {
        match history::named(&word.to_string_lossy()) {
            Some(source) => named_sources.push(source.name()),
            None => given_files.push((source_of_given(word)?.name(), word)),
        }
    }
    let mut moved = MOVED_HISTORIES.of(journal.state).read().unwrap_or_default();
    if let Some(path) = world.non_empty("HISTFILE") {
        moved.push(path.into());
    }

    let mut files = Files::new();
    for source in history::sources() {
        let is_named = named_sources.contains(&source.name());
        let given = given_files.iter().filter(|(name, _)| *name == source.name());
        let mut paths: Vec<_> = given.map(|&(_, path)| path.clone()).collect();
        if is_named || wanted.is_empty() {
            paths.extend(source.files(world));
            paths.extend(moved.iter().filter(|path| shell_of(path) == source.name()).cloned());
        }
        // Without Full Disk Access, macOS will not even say whether a file is there.
        paths.retain(|path| path.try_exists().unwrap_or(true));
        let mut seen = BTreeSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        if is_named || !paths.is_empty() {
            files.push((source, paths));
        }
    }
    Ok(files)
}

/// Tells the source of a file that the person named.
///
/// Fails if there is no such file, and then suggests a source with a similar name.
fn source_of_given(path: &Path) -> Result<&'static dyn Source> {
    if !path.exists() {
        let names = history::sources().into_iter().map(|source| source.name());
        let hint = suggestion(&path.to_string_lossy(), names);
        bail!("{} is no source or file{hint}", path.display());
    }
    history::source_of(path)
}

/// A moved history may begin with lines that have no time, and then only its name can tell.
fn shell_of(path: &Path) -> &'static str {
    let by_name = Shell::guess_from_histfile(path).name();
    history::source_of(path).map_or(by_name, |source| source.name())
}
