//! The state folder, and the one way to keep a small file in it. It names no feature: each feature
//! declares its own files, and says whether `forget` deletes them.
//!
//! docs/contributing/storage.md describes each file.

pub mod checksummed;
mod declaration;
mod file;
pub mod writer;

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

pub use self::declaration::{Dated, Declaration, DeletedBy};
pub use self::file::{Slot, StateFile, make_room_in};
use self::writer::{Writer, unwritable};

const LOCK: Declaration = Declaration::file("local/lock", DeletedBy::Purge);
const PROBE: Declaration = Declaration::file("local/probe", DeletedBy::Purge);
pub const FILES: &[Declaration] = &[LOCK, PROBE];

const LOCK_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct StateFolder<'a> {
    pub path: &'a Path,
}

impl StateFolder<'_> {
    pub fn path_of(self, declaration: &Declaration) -> PathBuf {
        self.path.join(declaration.path)
    }

    /// Says whether a file has been saved here since the folder was made or purged.
    pub fn has_been_written(self) -> bool {
        self.path_of(&LOCK).exists()
    }

    /// Takes the lock if it is free, as a hook does.
    pub fn try_writer(self) -> Option<Writer> {
        self.check_ownership().ok()?;
        Writer::lock(&self.path_of(&LOCK), Duration::ZERO).ok()
    }

    /// Waits a moment for the lock, which a person can and a hook cannot.
    pub fn wait_for_writer(self) -> Result<Writer> {
        self.check_ownership()?;
        let path = self.path_of(&LOCK);
        Writer::lock(&path, LOCK_TIMEOUT).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => {
                anyhow!("{} is held by another canary; try again", path.display())
            }
            _ => unwritable(&path, &error),
        })
    }

    /// Fails if this is root in another user's folder.
    pub fn check_ownership(self) -> Result<()> {
        check_owner_of(self.path, rustix::process::geteuid().is_root())
    }

    /// Fails as a hook's next write would, to this machine's files or to `other_folder`.
    pub fn check_writable(self, other_folder: &Path) -> Result<()> {
        let writer = self.wait_for_writer()?;
        for path in [self.path_of(&PROBE), other_folder.join("probe")] {
            // A full disk still takes an empty file, and some take a small one.
            writer
                .replace(&path, &[b'.'; 4096])
                .and_then(|()| std::fs::remove_file(&path))
                .map_err(|error| unwritable(&path, &error))?;
        }
        Ok(())
    }
}

/// Files that root made under `sudo -E` would lock their owner out.
fn check_owner_of(folder: &Path, is_root: bool) -> Result<()> {
    if !is_root {
        return Ok(());
    }
    let mut nearest = folder.ancestors().filter_map(|path| path.metadata().ok()).take(2);
    ensure!(
        nearest.all(|folder| folder.uid() == 0),
        "{} is another user's, so root leaves it alone; run this as that user",
        folder.display()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_root_is_kept_out_of_a_users_folder() {
        let home = tempfile::tempdir().unwrap();
        // For anybody but root this fails, and the folder is a user's already.
        let _ = std::os::unix::fs::chown(&home, Some(1000), None);
        let allowed =
            [false, true].map(|is_root| check_owner_of(&home.path().join("a/b"), is_root).is_ok());
        assert_eq!(allowed, [true, false]);
    }
}
