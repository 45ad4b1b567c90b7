//! Brings the past in from other programs' history, and says what it found.

pub mod history;
pub mod history_files;
mod importer;
mod outcome;
mod plan;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use self::history::{EARLIEST, Sink};
use self::history_files::MOVED_HISTORIES;
use self::importer::Importer;
pub use self::outcome::Outcome;
use self::outcome::Reason;
use self::plan::File;
use crate::hours::{Event, Kind};
use crate::journal::Journal;
use crate::os::{Deadline, World, output};
use crate::state::Declaration;
use crate::time::UnixTime;

pub const FILES: &[Declaration] = &[MOVED_HISTORIES.declaration];

/// Events are stored this many at a time, which bounds the memory.
const BATCH: usize = 100_000;
/// In a quick import, a source starts on no further file after this long. Each has its own time,
/// so that one with years of transcripts does not cost another its latest days.
const QUICK_TIME: Duration = Duration::from_secs(1);

/// What an import takes of the time since the prompt hook took over.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum AfterHookStart {
    /// This suits a second setup, since the person may have taken the bird out of an agent meanwhile.
    Nothing,
    #[default]
    AllButCommands,
    Everything,
}

#[derive(Default)]
pub struct Options {
    /// Sources' names, files and folders. If there are none, everything that can be found is imported.
    pub wanted: Vec<PathBuf>,
    pub since: UnixTime,
    /// When the prompt hook took over on this machine, if it has. Commands from then on are left
    /// out, unless their file is named.
    pub hook_start: Option<UnixTime>,
    pub after_hook_start: AfterHookStart,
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
    for plan in plan::plans(world, journal.state, &options.wanted)? {
        let source_import = SourceImport {
            world,
            options,
            importer: &mut importer,
            outcome: Outcome::new(plan.source),
            is_file_named: false,
            batch: Vec::new(),
            stored: Ok(()),
        };
        let outcome = source_import.run(&plan.files)?;
        let lacks_permission = plan.source.needs_permission() && !outcome.problems.is_empty();
        if plan.is_asked_for || !lacks_permission {
            report(outcome)?;
        }
    }
    Ok(())
}

/// The import of one source, while it is under way.
struct SourceImport<'a, 'j> {
    world: &'a World,
    options: &'a Options,
    importer: &'a mut Importer<'j>,
    outcome: Outcome,
    /// The person named the file that is being read.
    is_file_named: bool,
    batch: Vec<Event>,
    /// A sink cannot fail, so the first failure to store a batch waits here.
    stored: Result<()>,
}

impl SourceImport<'_, '_> {
    fn run(mut self, files: &[File]) -> Result<Outcome> {
        let name = self.outcome.source.name();
        let deadline = Deadline::after(self.world.timeout(QUICK_TIME));
        for (index, file) in files.iter().enumerate() {
            if self.options.is_quick && deadline.has_passed() {
                self.outcome.is_partial = true;
                break;
            }
            output::progress(&format!("{name}: file {} of {}", index + 1, files.len()));
            match self.read(file) {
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
    fn read(&mut self, file: &File) -> Result<bool> {
        let source = self.outcome.source;
        self.is_file_named = file.is_named;
        if self.options.is_quick {
            return source.read_quickly(&file.path, self.world, self);
        }
        source.read(&file.path, self.world, self)?;
        Ok(true)
    }

    fn is_after_hook_start(&self, event: &Event) -> bool {
        self.options.hook_start.is_some_and(|start| event.at.unix >= start)
    }

    /// Says why an event that was asked for must stay out of the journal, if it must.
    fn reason_against(&self, event: &Event) -> Option<Reason> {
        if let Some(reason) = self.importer.reason_against(event) {
            return Some(reason);
        }
        if self.is_file_named || !self.is_after_hook_start(event) {
            return None;
        }
        match self.options.after_hook_start {
            AfterHookStart::Everything => None,
            AfterHookStart::AllButCommands if !is_command(event) => None,
            AfterHookStart::AllButCommands | AfterHookStart::Nothing => Some(Reason::AfterSetup),
        }
    }

    fn store_batch(&mut self) -> Result<()> {
        self.outcome.new += self.importer.add(std::mem::take(&mut self.batch))?;
        Ok(())
    }
}

impl Sink for SourceImport<'_, '_> {
    fn take(&mut self, time: UnixTime, kind: Kind) {
        self.outcome.has_times = true;
        if !(EARLIEST..=self.world.now.unix).contains(&time) {
            return self.leave_out(Reason::Impossible, 1);
        }
        if time < self.options.since {
            return self.leave_out(Reason::BeforeSince, 1);
        }
        self.outcome.count(time, kind);
        let event = Event::new(self.world.zone.stamp(time), kind);
        if let Some(reason) = self.reason_against(&event) {
            return self.leave_out(reason, 1);
        }
        if is_command(&event) && self.is_after_hook_start(&event) {
            self.outcome.has_later_commands = true;
        }
        self.batch.push(event);
        if self.batch.len() >= BATCH && self.stored.is_ok() {
            self.stored = self.store_batch();
        }
    }

    fn leave_out(&mut self, reason: Reason, count: u32) {
        if count > 0 {
            *self.outcome.left_out.entry(reason).or_default() += count;
        }
    }
}

fn is_command(event: &Event) -> bool {
    matches!(event.kind, Kind::ImportedCommand(_))
}
