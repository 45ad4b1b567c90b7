//! Reads files that may be missing, huge, or not files at all.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{Access, Mode, OFlags};
use walkdir::{DirEntry, WalkDir};

/// The limit for a state, config, phrase or scenario file.
pub const MAX_BYTES: u64 = 8 << 20;
/// Links may form a circle, so a chain is followed only this far.
const MAX_LINKS: usize = 40;

/// Opens a regular file. It never waits, as a plain open would on a named pipe.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    Ok((file, metadata))
}

/// Reads a whole file.
///
/// Returns `None` if it is missing, and fails if it is unreadable, too large or not a regular file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    Ok(read_with_metadata(path, 0)?.map(|(bytes, _)| bytes))
}

/// Reads a file's bytes from `offset` on.
///
/// Returns `None` if it is missing or shorter than that, and fails as `read` does.
pub fn read_with_metadata(path: &Path, offset: u64) -> Result<Option<(Vec<u8>, Metadata)>> {
    match read_from(path, offset) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map_err(|error| unusable(path, &error)),
    }
}

fn read_from(path: &Path, offset: u64) -> io::Result<Option<(Vec<u8>, Metadata)>> {
    let (mut file, metadata) = open(path)?;
    if metadata.len() > MAX_BYTES {
        return Err(io::Error::other("larger than the limit of 8 MiB"));
    }
    let Some(rest) = metadata.len().checked_sub(offset) else { return Ok(None) };
    if offset > 0 {
        file.seek(SeekFrom::Start(offset))?;
    }
    let mut bytes = Vec::with_capacity(rest as usize);
    file.take(rest).read_to_end(&mut bytes)?;
    Ok(Some((bytes, metadata)))
}

/// Reads a file that a person may have saved from any editor, in UTF-8 or UTF-16.
///
/// Returns `None` if it is missing, and fails as `read` does.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    Ok(read(path)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

/// Fails if these first bytes show that an editor has saved a file of lines as UTF-16.
pub fn check_not_utf16(start: &[u8]) -> io::Result<()> {
    match encoding_rs::Encoding::for_bom(start) {
        Some((found, _)) if found != encoding_rs::UTF_8 => {
            Err(io::Error::other("it is UTF-16, and has to be UTF-8"))
        }
        _ => Ok(()),
    }
}

/// Lists a folder's entries. The list is empty if the folder is missing or cannot be read.
pub fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Lists a folder's entries, for a caller that must not miss one. A missing folder has none.
///
/// Fails if the folder cannot be read to its end.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries,
    };
    let paths = entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    paths.map_err(|error| unusable(folder, &error))
}

/// Runs a walk to its end, for a caller that must not miss an entry. What is missing has none.
///
/// Fails if a folder cannot be read.
pub fn walk(walk: WalkDir) -> Result<Vec<DirEntry>> {
    let mut entries = Vec::new();
    for entry in walk {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(error) if error.io_error().is_some_and(is_absence) => {}
            Err(error) => return Err(error).context("cannot read a folder"),
        }
    }
    Ok(entries)
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// Compares two paths with their links followed.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().ok() == other.canonicalize().ok()
}

pub fn find_executable(name: &Path, folders: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    folders.map(|folder| folder.join(name)).find(|path| is_executable(path))
}

/// Follows a chain of links to its end, even if nothing is there yet.
pub fn link_target(path: &Path) -> PathBuf {
    let chain = std::iter::successors(Some(path.to_owned()), |link| follow_link(link));
    chain.take(MAX_LINKS).last().expect("the chain starts with the path itself")
}

fn follow_link(link: &Path) -> Option<PathBuf> {
    let folder = link.parent()?;
    let target = link.read_link().ok()?;
    Some(folder.join(target))
}

/// Makes the error for a file that is there but cannot be read.
pub fn unusable(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow::anyhow!("cannot read {}: {error}; repair it or move it away", path.display())
}
