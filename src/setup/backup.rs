//! A copy of a settings file from before setup. If the file is otherwise unchanged at removal, the
//! copy goes back whole, with every quirk of its spelling.
//!
//! Settings may hold keys, so the copy is kept in the state folder, out of reach of git and of
//! other users.

use std::path::Path;

use anyhow::{Context, Result};

use super::Setup;
use super::user_file::UserFile;

impl Setup<'_> {
    /// The backup of a settings file, if it has one.
    pub(super) fn backup_of(&self, settings: &Path) -> Option<UserFile> {
        UserFile::read(&self.store.backup_path(settings)).ok().filter(UserFile::exists)
    }

    /// Reads a settings file that is about to be changed.
    pub(super) fn read_settings(&self, path: &Path) -> Result<UserFile> {
        self.move_old_backup(path)?;
        UserFile::read(path)
    }

    /// Version 0.2 kept the backup beside the file, where git could pick it up.
    pub(super) fn move_old_backup(&self, settings: &Path) -> Result<()> {
        let old = UserFile::read(&settings.with_added_extension("canary-backup"))?;
        if old.exists() && !self.is_dry_run {
            self.store.save_backup(settings, old.bytes())?;
            old.delete()?;
        }
        Ok(())
    }

    /// Backs the file up and writes it. Returns the end of a message that says where the backup is.
    /// An upgrade keeps the existing backup, since that one is from before canary.
    pub(super) fn write_with_backup(
        &mut self,
        file: &UserFile,
        text: &str,
        is_an_upgrade: bool,
    ) -> Result<String> {
        if self.is_dry_run || !file.exists() {
            return self.write_wired(file, text.as_bytes()).map(|()| String::new());
        }
        file.check_writable()?;
        let had_a_backup = self.backup_of(&file.path).is_some();
        if !(is_an_upgrade && had_a_backup) {
            let saved = self.store.save_backup(&file.path, file.bytes());
            saved.context("its backup cannot be written")?;
        }
        let backup = self.store.backup_path(&file.path);
        let written = self.write_wired(file, text.as_bytes());
        if written.is_err() && !had_a_backup {
            let _ = std::fs::remove_file(&backup);
        }
        written.map(|()| format!("; the backup is {}", backup.display()))
    }
}
