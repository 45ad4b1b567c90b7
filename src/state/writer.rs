//! The one way in which a state file is rewritten: atomically, under a lock that no hook waits for.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{CWD, OFlags, RenameFlags, renameat_with};

use crate::os::files;
use crate::os::lock::Lock;

const DRAFT_EXTENSION: &str = "draft";

/// Proof that the lock is held.
pub struct Writer {
    _lock: Lock,
}

impl Writer {
    pub fn lock(path: &Path, timeout: Duration) -> io::Result<Self> {
        let file = open_private(path, |options| options.write(true))?;
        Ok(Self { _lock: Lock::take(file, &path.with_extension("held"), timeout)? })
    }

    /// Replaces a file atomically. It does without fsync, which would cost half as much again as
    /// the whole prompt.
    pub fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        // A file that is a link stays one.
        let path = files::link_target(path);
        fs::rename(self.draft_for(&path, contents)?, path)
    }

    /// Replaces a file and keeps its time, which says how recent its value is.
    pub fn replace_keeping_time(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let modified = path.metadata()?.modified()?;
        self.replace(path, contents)?;
        File::open(path)?.set_modified(modified)
    }

    /// Replaces a file that a power cut may lose. A rename over it would make ext4 start writing at
    /// once, which is a fifth of a hook.
    pub fn swap(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let draft = self.draft_for(path, contents)?;
        match renameat_with(CWD, &draft, CWD, path, RenameFlags::EXCHANGE) {
            Ok(()) => fs::remove_file(draft),
            Err(_) => fs::rename(draft, path),
        }
    }

    /// Writes a draft beside the file. The lock makes a fixed name safe, and a killed writer then
    /// leaves no pile of drafts.
    fn draft_for(&self, path: &Path, contents: &[u8]) -> io::Result<PathBuf> {
        let draft = path.with_added_extension(DRAFT_EXTENSION);
        open_private(&draft, |options| options.write(true).truncate(true))?.write_all(contents)?;
        Ok(draft)
    }
}

/// Says whether a file is one that a writer was about to put in another's place.
pub fn is_draft(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == DRAFT_EXTENSION)
}

/// Opens a file, creating it and its folders for the user's eyes only.
pub fn open_private(
    path: &Path,
    access: fn(&mut OpenOptions) -> &mut OpenOptions,
) -> io::Result<File> {
    let mut options = OpenOptions::new();
    access(&mut options).create(true).mode(0o600).custom_flags(OFlags::NONBLOCK.bits() as i32);
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            options.open(path)
        }
        (outcome, _) => outcome,
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow::anyhow!("cannot write {}: {error}; repair it or set CANARY_HOME", path.display())
}
