//! When the person worked before canary was there, from the records that other programs keep.
//! Only times, kinds and lengths are read out of them.

mod activity_watch;
mod agent;
mod atuin;
mod gemini;
mod pi;
mod screen_time;
mod shell;
mod sqlite;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::hours::Kind;
use crate::os::lines::{Line, Position, fetch};
use crate::os::{World, files};
use crate::time::{DAY, MINUTE, UnixTime};

const FIRST_BYTES: u64 = 64 << 10;
/// A transcript or a database of this size takes about a second to read.
const LARGEST_QUICK_FILE: u64 = 256 << 20;

const OTHER_SOURCES: &[&dyn Source] = &[
    &atuin::Atuin,
    &agent::CLAUDE,
    &agent::CODEX,
    &agent::COPILOT,
    &gemini::Gemini,
    &pi::Pi,
    &screen_time::ScreenTime,
    &activity_watch::ActivityWatch,
];

/// Takes each thing that a source finds.
pub type Sink<'a> = &'a mut dyn FnMut(UnixTime, Kind);

pub trait Source {
    /// As `canary import` takes it.
    fn name(&self) -> &'static str;

    /// Where its files may be. They need not exist.
    fn files(&self, world: &World) -> Vec<PathBuf>;

    /// Whether a file that begins like this is one of its own.
    fn recognises(&self, start: &str) -> bool;

    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<()>;

    /// Reads as much as can be read in about a second. Returns whether that was the whole file.
    fn read_quickly(&self, path: &Path, world: &World, sink: Sink) -> Result<bool> {
        if size_of(path) > LARGEST_QUICK_FILE {
            return Ok(false);
        }
        self.read(path, world, sink).map(|()| true)
    }

    /// What to do if it holds no times.
    fn advice(&self) -> Option<&'static str> {
        None
    }
}

/// Lists every source, with the shells first.
pub fn sources() -> Vec<&'static dyn Source> {
    shell::sources().chain(OTHER_SOURCES.iter().copied()).collect()
}

pub fn named(name: &str) -> Option<&'static dyn Source> {
    sources().into_iter().find(|source| source.name().eq_ignore_ascii_case(name))
}

/// Goes by what the file holds. A shell's history may hold anything, so the shells are asked last.
pub fn source_of(path: &Path) -> Result<&'static dyn Source> {
    let start = files::open(path).and_then(|(file, it)| fetch(&file, 0..it.len().min(FIRST_BYTES)));
    let start = start.map_err(|error| files::unusable(path, &error))?;
    let start = encoding_rs::UTF_8.decode_with_bom_removal(&start).0;
    let source = sources().into_iter().rev().find(|source| source.recognises(start.trim_start()));
    source.with_context(|| format!("{} is no history with times that canary knows", path.display()))
}

fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// In bounded memory, without their ends or a BOM. An overlong line is passed over.
fn for_each_line(path: &Path, mut from: Position, mut visit: impl FnMut(&[u8])) -> Result<()> {
    let scan = |(file, _)| {
        from.scan(&file, None, |line| {
            if let Line::Bytes { bytes, .. } = line {
                let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
                visit(bytes.strip_suffix(b"\r").unwrap_or(bytes));
            }
            true
        })
    };
    files::open(path).and_then(scan).map(drop).map_err(|error| files::unusable(path, &error))
}

/// Each minute of a span at the screen, up to a day of them.
fn minutes_at_the_screen(start: UnixTime, end: UnixTime, sink: Sink) {
    let end = end.min(start.saturating_add(DAY));
    (start / MINUTE..=end / MINUTE).for_each(|minute| sink(minute * MINUTE, Kind::Here));
}

/// The files exactly this far below a folder whose names end in this way, the newest first.
fn files_below(folder: &Path, depth: usize, ending: &str) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).min_depth(depth).max_depth(depth);
    let paths = walk.into_iter().flatten().map(walkdir::DirEntry::into_path);
    let mut paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(ending)).collect();
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok())
    });
    paths
}
