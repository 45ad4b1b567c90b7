//! When the person worked before canary was there, from the records that other programs keep.
//! Only times, kinds and lengths are read out of them.

mod activity_watch;
mod agent;
mod atuin;
mod screen_time;
mod shell;
mod sqlite;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::agents::Sink;
use crate::hours::Kind;
use crate::os::lines::fetch;
use crate::os::records::{files_below, for_each_line};
use crate::os::{World, files};
use crate::time::{DAY, MINUTE, UnixTime};

const FIRST_BYTES: u64 = 64 << 10;
/// A transcript or a database of this size takes about a second to read.
const LARGEST_QUICK_FILE: u64 = 256 << 20;

pub trait Source {
    /// Returns its name, as `canary import` takes it.
    fn name(&self) -> &'static str;

    /// Lists where its files may be. They need not exist.
    fn files(&self, world: &World) -> Vec<PathBuf>;

    /// Returns whether a file that begins like this is one of its own.
    fn recognises(&self, start: &str) -> bool;

    /// Gives the sink everything in one file. Fails if the file cannot be read.
    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<()>;

    /// Reads as much as can be read in about a second. Returns whether that was the whole file.
    fn read_quickly(&self, path: &Path, world: &World, sink: Sink) -> Result<bool> {
        if size_of(path) > LARGEST_QUICK_FILE {
            return Ok(false);
        }
        self.read(path, world, sink)?;
        Ok(true)
    }

    /// Says what to do if it holds no times.
    fn advice(&self) -> Option<&'static str> {
        None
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

/// Tells a file's source by what the file holds. A shell's history may hold anything, so the shells
/// are asked last.
///
/// Fails if the file cannot be read, or no source recognises it.
pub fn source_of(path: &Path) -> Result<&'static dyn Source> {
    let start = first_bytes(path).map_err(|error| files::unusable(path, &error))?;
    let start = encoding_rs::UTF_8.decode_with_bom_removal(&start).0;
    let source = sources().into_iter().rfind(|source| source.recognises(start.trim_start()));
    source.with_context(|| format!("{} is no history with times that canary knows", path.display()))
}

fn first_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let (file, metadata) = files::open(path)?;
    fetch(&file, 0..metadata.len().min(FIRST_BYTES))
}

fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// Gives the sink each minute of a span at the screen, up to a day of them.
fn report_screen_minutes(start: UnixTime, end: UnixTime, sink: Sink) {
    let end = end.min(start.saturating_add(DAY));
    for minute in start / MINUTE..=end / MINUTE {
        sink(minute * MINUTE, Kind::Here);
    }
}
