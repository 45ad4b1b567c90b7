//! The drafts that setup writes beside other programs' files. A draft exists only while its folder
//! is locked, so whoever has the lock can clear away those of a setup that was killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::os::files;
use crate::os::lock::Lock;

const PREFIX: &str = ".canary-draft";
/// How long to wait for another canary that is saving a file in the same folder.
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);

/// Starts a draft for `target`. The lock has to be held until the draft is renamed or dropped.
///
/// Fails if the folder cannot be made, locked or written.
pub fn begin(target: &Path) -> io::Result<(Lock, NamedTempFile)> {
    let folder = folder_of(target);
    fs::create_dir_all(folder)?;
    Ok((lock(folder)?, tempfile::Builder::new().prefix(PREFIX).tempfile_in(folder)?))
}

/// Deletes the abandoned drafts beside a file, as far as it can.
pub fn clear_beside(path: &Path) {
    let target = files::link_target(path);
    let folder = folder_of(&target);
    let drafts: Vec<PathBuf> = files::paths_in(folder).filter(|path| is_draft(path)).collect();
    // A draft that is still in use has gone by the time that the lock is free.
    if !drafts.is_empty()
        && let Ok(_lock) = lock(folder)
    {
        for draft in drafts {
            let _ = fs::remove_file(draft);
        }
    }
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

fn is_draft(path: &Path) -> bool {
    path.file_name().unwrap_or_default().to_string_lossy().starts_with(PREFIX)
}

fn lock(folder: &Path) -> io::Result<Lock> {
    Lock::take(File::open(folder)?, &folder.join(".canary-lock"), LOCK_TIMEOUT)
}
