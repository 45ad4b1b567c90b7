//! Who may write to the state folder, and when.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::Store;
use super::writer::{Writer, unwritable};

const LOCK: &str = "lock";
const TIMEOUT: Duration = Duration::from_secs(1);

impl Store<'_> {
    pub(super) fn try_writer(&self) -> Option<Writer> {
        self.check_ownership().ok()?;
        Writer::lock(&self.own_file(LOCK), Duration::ZERO).ok()
    }

    pub fn check_ownership(&self) -> Result<()> {
        check_owner_of(&self.paths.folder, rustix::process::geteuid().is_root())
    }

    /// Fails as a hook's next write would.
    pub fn check_writable(&self) -> Result<()> {
        let writer = self.wait_for_the_writer()?;
        for path in [self.own_file("probe"), self.journal.folder.join("probe")] {
            // A full disk still takes an empty file, and some take a small one.
            let probe =
                writer.replace(&path, &[b'.'; 4096]).and_then(|()| std::fs::remove_file(&path));
            probe.map_err(|error| unwritable(&path, &error))?;
        }
        Ok(())
    }

    /// A person can wait a moment for the lock, where a hook cannot.
    pub(super) fn wait_for_the_writer(&self) -> Result<Writer> {
        self.check_ownership()?;
        let path = self.own_file(LOCK);
        Writer::lock(&path, TIMEOUT).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => {
                anyhow!("{} is held by another canary; try again", path.display())
            }
            _ => unwritable(&path, &error),
        })
    }
}

/// Files that root made under `sudo -E` would lock their owner out.
fn check_owner_of(folder: &Path, is_root: bool) -> Result<()> {
    let belongs_to_a_user = |path: &Path| path.metadata().ok().map(|it| it.uid() != 0);
    ensure!(
        !is_root || !folder.ancestors().filter_map(belongs_to_a_user).take(2).any(|it| it),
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
