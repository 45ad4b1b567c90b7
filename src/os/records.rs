//! Finds and reads the files in which other programs keep their records.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::files;
use super::lines::{Line, Position};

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
    scan(path, from, &mut visit).map_err(|error| files::unusable(path, &error))
}

fn scan(path: &Path, mut from: Position, visit: &mut dyn FnMut(&[u8])) -> io::Result<()> {
    let (file, _) = files::open(path)?;
    from.scan(&file, None, |line| {
        let Line::Bytes { bytes, .. } = line else { return true };
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        visit(bytes.strip_suffix(b"\r").unwrap_or(bytes));
        true
    })?;
    Ok(())
}
