//! Brings the past in from other programs' history, and says what it found.

pub mod history;
pub mod history_files;
mod importer;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use self::history::{Source, sources};
use self::history_files::MOVED_HISTORIES;
use self::importer::Importer;
use crate::hours::{Event, Kind};
use crate::journal::Journal;
use crate::os::{Deadline, World, output};
use crate::shells::Shell;
use crate::state::Declaration;
use crate::text::{counted, suggestion};
use crate::time::UnixTime;

pub const FILES: &[Declaration] = &[MOVED_HISTORIES.declaration];

/// 1990. A time before it is a zero or a mistake.
const EARLIEST: UnixTime = 631_152_000;
/// Events are stored this many at a time, which bounds the memory.
const BATCH: usize = 100_000;
/// In a quick import, a source starts on no further file after this long. Each has its own time,
/// so that one with years of transcripts does not cost another its latest days.
const QUICK_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Options {
    /// Sources' names and files. With none, everything that can be found.
    pub wanted: Vec<PathBuf>,
    pub since: UnixTime,
    pub until: Option<UnixTime>,
    pub is_a_dry_run: bool,
    /// Leaves what is slow, and so what is oldest, for a later import.
    pub is_quick: bool,
}

pub struct Outcome {
    source: &'static dyn Source,
    actions: u32,
    screen_minutes: u32,
    span: Option<[UnixTime; 2]>,
    pub new: usize,
    absurd: u32,
    /// It has times, even if none that were asked for.
    has_times: bool,
    is_partial: bool,
    pub problems: Vec<anyhow::Error>,
}

/// Shows `report` each source's outcome as it comes.
pub fn import(
    world: &World,
    journal: &Journal,
    options: &Options,
    report: &mut dyn FnMut(Outcome) -> Result<()>,
) -> Result<()> {
    let mut importer = Importer::new(journal, &world.zone, options.is_a_dry_run)?;
    for (source, paths) in files_by_source(world, journal, &options.wanted)? {
        let mut outcome = Outcome {
            source,
            actions: 0,
            screen_minutes: 0,
            span: None,
            new: 0,
            absurd: 0,
            has_times: false,
            is_partial: false,
            problems: Vec::new(),
        };
        let mut batch = Vec::new();
        let mut stored = Ok(0);
        let deadline = Deadline::after(world.timeout(QUICK_TIME));
        for (index, path) in paths.iter().enumerate() {
            if options.is_quick && deadline.has_passed() {
                outcome.is_partial = true;
                break;
            }
            output::progress(&format!("{}: file {} of {}", source.name(), index + 1, paths.len()));
            let mut take = |time, kind| {
                outcome.has_times = true;
                if !(EARLIEST..=world.now.unix).contains(&time) {
                    outcome.absurd += 1;
                } else if (options.since..=options.until.unwrap_or(time)).contains(&time) {
                    outcome.count(time, kind);
                    batch.push(Event::new(world.zone.stamp(time), kind));
                }
                if let (Ok(count), BATCH..) = (&stored, batch.len()) {
                    stored = importer.add(std::mem::take(&mut batch)).map(|more| count + more);
                }
            };
            let read = match options.is_quick {
                true => source.read_quickly(path, world, &mut take),
                false => source.read(path, world, &mut take).map(|()| true),
            };
            match read {
                Ok(is_whole) => outcome.is_partial |= !is_whole,
                Err(problem) => outcome.problems.push(problem),
            }
        }
        output::progress("");
        outcome.new = stored? + importer.add(batch)?;
        report(outcome)?;
    }
    Ok(())
}

type Files = Vec<(&'static dyn Source, Vec<PathBuf>)>;

/// A source with no file is left out, unless it was named.
fn files_by_source(world: &World, journal: &Journal, wanted: &[PathBuf]) -> Result<Files> {
    let named = |word: &Path| history::named(&word.to_string_lossy());
    let mut given = Vec::new();
    for path in wanted.iter().filter(|word| named(word).is_none()) {
        let names = sources().into_iter().map(|source| source.name());
        let hint = || {
            format!(
                "{} is no source or file{}",
                path.display(),
                suggestion(&path.to_string_lossy(), names)
            )
        };
        path.metadata().ok().with_context(hint)?;
        given.push((history::source_of(path)?.name(), path.clone()));
    }
    let mut moved = MOVED_HISTORIES.of(journal.state).read().unwrap_or_default();
    moved.extend(world.non_empty("HISTFILE").map(PathBuf::from));

    let mut files = Files::new();
    for source in sources() {
        let is_named =
            wanted.iter().filter_map(|word| named(word)).any(|it| it.name() == source.name());
        let mut paths: Vec<_> =
            given.iter().filter(|it| it.0 == source.name()).map(|it| it.1.clone()).collect();
        if is_named || wanted.is_empty() {
            paths.extend(source.files(world));
            paths.extend(moved.iter().filter(|path| shell_of(path) == source.name()).cloned());
        }
        // Without Full Disk Access, macOS will not even say whether a file is there.
        let mut seen = BTreeSet::new();
        paths.retain(|path| path.try_exists().unwrap_or(true) && seen.insert(path.clone()));
        if is_named || !paths.is_empty() {
            files.push((source, paths));
        }
    }
    Ok(files)
}

/// A moved history may begin with lines that have no time, and then only its name can tell.
fn shell_of(path: &Path) -> &'static str {
    let by_name = Shell::guess_from_histfile(path).name();
    history::source_of(path).map_or(by_name, |source| source.name())
}

impl Outcome {
    fn count(&mut self, time: UnixTime, kind: Kind) {
        self.actions += u32::from(kind.action().is_some());
        self.screen_minutes += u32::from(kind == Kind::Here);
        let [first, last] = self.span.unwrap_or([time; 2]);
        self.span = Some([first.min(time), last.max(time)]);
    }

    pub fn describe(&self, world: &World) -> String {
        let date = |time| world.zone.stamp(time).to_datetime().format("%-d %b %Y").to_string();
        let is_a_shell =
            Shell::named(self.source.name()).is_some() || self.source.name() == "atuin";
        let found = match self.screen_minutes {
            0 => counted(self.actions, if is_a_shell { "command" } else { "prompt" }),
            minutes => counted(minutes, "minute") + " at the screen",
        };
        let mut facts = match self.span {
            Some([first, last]) => vec![
                format!("{found} from {} to {}", date(first), date(last)),
                counted(self.new as u32, "new event"),
            ],
            None if self.problems.is_empty() && !self.is_partial => {
                vec![match self.source.advice() {
                    Some(advice) if !self.has_times => format!("no times found; {advice}"),
                    _ => "nothing of yours to add".into(),
                }]
            }
            None => Vec::new(),
        };
        if self.absurd > 0 {
            facts.push(format!("left out {}", counted(self.absurd, "impossible time")));
        }
        if self.is_partial {
            facts.push("there is more, which `canary import` reads".into());
        }
        facts.extend(self.problems.iter().take(3).map(|problem| format!("{problem:#}")));
        format!("{}: {}", self.source.name(), facts.join("; "))
    }
}
