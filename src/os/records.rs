//! Finds and reads the files in which other programs keep their records.

use std::cmp::Reverse;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::lines::{Line, Position, Stopped, fetch};
use super::{Deadline, files};

/// Lists the files exactly this far below a folder whose paths end in this way, the newest first.
pub fn files_below(folder: &Path, depth: usize, ending: &str) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).follow_links(true).min_depth(depth).max_depth(depth);
    let mut paths: Vec<_> = walk.into_iter().flatten().map(DirEntry::into_path).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort_by_cached_key(|path| {
        Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok())
    });
    paths
}

/// Visits a file's lines in bounded memory, without their ends or a BOM. An overlong line is passed
/// over.
///
/// Fails if the file cannot be read.
pub fn for_each_line(path: &Path, from: Position, mut visit: impl FnMut(&[u8])) -> Result<()> {
    let outcome = scan(path, from, &mut |line| {
        visit(line);
        ControlFlow::Continue(())
    });
    outcome.map_err(|error| files::unusable(path, &error))
}

/// Visits a file's lines as [`for_each_line`] does, until `visit` has seen enough.
///
/// Fails if the file cannot be read.
pub fn search_lines(path: &Path, visit: Search) -> Result<()> {
    scan(path, Position::default(), visit).map_err(|error| files::unusable(path, &error))
}

type Search<'a> = &'a mut dyn FnMut(&[u8]) -> ControlFlow<()>;

fn scan(path: &Path, mut from: Position, visit: Search) -> io::Result<()> {
    let (file, metadata) = files::open(path)?;
    files::check_not_utf16(&fetch(&file, 0..metadata.len().min(2))?)?;
    let mut flow = ControlFlow::Continue(());
    loop {
        // With no time to spend, a scan returns after each chunk.
        let stopped = from.scan(&file, Some(Deadline::after(Duration::ZERO)), |line| {
            if let Line::Bytes { bytes, .. } = line
                && flow.is_continue()
            {
                let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
                let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
                // Some editors end every line with a carriage return alone.
                flow = bytes.split(|&byte| byte == b'\r').try_for_each(&mut *visit);
            }
            true
        })?;
        if stopped == Stopped::AtTheEnd || flow.is_break() {
            return Ok(());
        }
    }
}
