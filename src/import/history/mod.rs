//! When the person worked before canary was there, from the records that other programs keep.
//! Only times, kinds and lengths are read out of them.

mod activity_watch;
mod agent;
mod atuin;
mod recognition;
mod screen_time;
mod shell;
mod sqlite;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::recognition::source_of;
use super::outcome::Reason;
use crate::hours::Kind;
use crate::os::World;
use crate::time::{DAY, MINUTE, UnixTime};

/// A time before 1990 is a zero or a mistake.
pub const EARLIEST: UnixTime = 631_152_000;
/// A transcript or a database of this size takes about a second to read.
const LARGEST_QUICK_FILE: u64 = 256 << 20;

/// Takes what a source finds in a file.
pub trait Sink {
    fn take(&mut self, time: UnixTime, kind: Kind);

    /// Counts entries that the source itself knows to be of no use.
    fn leave_out(&mut self, reason: Reason, count: u32);
}

pub trait Source {
    /// Returns its name, as `canary import` takes it.
    fn name(&self) -> &'static str;

    /// Lists where its files may be. They need not exist.
    fn files(&self, world: &World) -> Vec<PathBuf>;

    /// Returns whether a file that begins like this is one of its JSON documents.
    fn recognises_document(&self, _start: &str) -> bool {
        false
    }

    /// Names a table and a column that only its databases have.
    fn own_column(&self) -> Option<[&'static str; 2]> {
        None
    }

    /// Gives the sink everything in one file. Fails if the file cannot be read.
    fn read(&self, path: &Path, world: &World, sink: &mut dyn Sink) -> Result<()>;

    /// Reads as much as can be read in about a second. Returns whether that was the whole file.
    fn read_quickly(&self, path: &Path, world: &World, sink: &mut dyn Sink) -> Result<bool> {
        read_if_small(self, path, world, sink)
    }

    /// Says what to do if it holds no times.
    fn advice(&self) -> Option<&'static str> {
        None
    }

    /// Returns whether reading it takes a permission that few people have given. Only somebody who
    /// names it is then asked for that.
    fn needs_permission(&self) -> bool {
        false
    }
}

/// Lists the sources whose files canary can find by itself.
pub fn findable_sources() -> Vec<&'static dyn Source> {
    let mut sources: Vec<_> = shell::sources().collect();
    sources.push(&atuin::Atuin);
    sources.extend(agent::sources());
    sources.push(&screen_time::ScreenTime);
    sources
}

/// Lists every source, in the order in which they are imported.
pub fn sources() -> Vec<&'static dyn Source> {
    let mut sources = findable_sources();
    sources.push(&activity_watch::ActivityWatch);
    sources
}

pub fn named(name: &str) -> Option<&'static dyn Source> {
    sources().into_iter().find(|source| source.name().eq_ignore_ascii_case(name))
}

/// Reads a whole file, unless that would take over a second. Returns whether it was read.
fn read_if_small(
    source: &(impl Source + ?Sized),
    path: &Path,
    world: &World,
    sink: &mut dyn Sink,
) -> Result<bool> {
    if size_of(path) > LARGEST_QUICK_FILE {
        return Ok(false);
    }
    source.read(path, world, sink)?;
    Ok(true)
}

fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// Gives the sink each minute of a span at the screen, up to a day of them.
fn report_screen_minutes(start: UnixTime, end: UnixTime, sink: &mut dyn Sink) {
    let end = end.min(start.saturating_add(DAY));
    for minute in start / MINUTE..=end / MINUTE {
        sink.take(minute * MINUTE, Kind::Here);
    }
}
