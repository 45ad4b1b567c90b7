//! Tells a file's source by what the file holds.

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;

use super::sqlite::Database;
use super::{EARLIEST, Source, named, sources};
use crate::agents;
use crate::os::files;
use crate::os::lines::fetch;
use crate::os::records::search_lines;
use crate::shells::Shell;

const FIRST_BYTES: u64 = 64 << 10;
const DATABASE_START: &[u8] = b"SQLite format 3\0";
/// This many lines of one source settle it. A command may quote a few of another's.
const ENOUGH_LINES: usize = 100;

/// Finds the source that a file is from. Returns `None` if it is from none, or has no times.
///
/// Fails if the file cannot be read.
pub fn source_of(path: &Path) -> Result<Option<&'static dyn Source>> {
    let start = first_bytes(path).map_err(|error| files::unusable(path, &error))?;
    if start.starts_with(DATABASE_START) {
        return source_of_database(path);
    }
    let start = encoding_rs::UTF_8.decode_with_bom_removal(&start).0;
    match sources().into_iter().find(|source| source.recognises_document(start.trim_start())) {
        Some(source) => Ok(Some(source)),
        None => source_of_lines(path),
    }
}

/// Tells whether a file is a SQLite database. One that cannot be read is not.
pub(super) fn is_database(path: &Path) -> bool {
    first_bytes(path).is_ok_and(|start| start.starts_with(DATABASE_START))
}

fn first_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (file, metadata) = files::open(path)?;
    fetch(&file, 0..metadata.len().min(FIRST_BYTES))
}

fn source_of_database(path: &Path) -> Result<Option<&'static dyn Source>> {
    let database = Database::open(path)?;
    for source in sources() {
        if let Some([table, column]) = source.own_column()
            && database.columns(table)?.contains(column)
        {
            return Ok(Some(source));
        }
    }
    Ok(None)
}

/// Finds the source with the most lines in the file, however far down they begin.
fn source_of_lines(path: &Path) -> Result<Option<&'static dyn Source>> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut before = Vec::new();
    let search = search_lines(path, &mut |line| {
        let writer = shell_of_lines(&before, line).or_else(|| agents::writer_of_line(line));
        if !line.is_empty() {
            line.clone_into(&mut before);
        }
        let Some(writer) = writer else { return ControlFlow::Continue(()) };
        let count = counts.entry(writer).or_default();
        *count += 1;
        if *count < ENOUGH_LINES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let most = counts.into_iter().max_by_key(|&(_, count)| count);
    search.map(|_| most.and_then(|(name, _)| named(name)))
}

fn shell_of_lines(before: &[u8], line: &[u8]) -> Option<&'static str> {
    let (shell, _, entry) = Shell::parse_history(before, line)?;
    // Any text may have a line such as `#1`.
    if entry.time >= EARLIEST { Some(shell.name()) } else { None }
}
