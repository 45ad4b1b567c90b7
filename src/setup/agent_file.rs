//! Puts canary into one of an agent's files, and takes it out.
//!
//! The file is backed up first. If it is otherwise unchanged at removal, the copy goes back whole,
//! with every quirk of its spelling. Settings may hold keys, so the copy is kept in the state
//! folder, out of reach of git and of other users.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};

use super::Setup;
use super::backups;
use super::user_file::UserFile;
use crate::os::files;

/// Canary's part in one file. `add` and `remove` both return the file as it is if it needs nothing.
/// `program` is the shell words that start canary.
pub trait Edit {
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>>;
    fn remove(&self, file: &[u8]) -> Result<Vec<u8>>;
    /// Says what the person should do if the file cannot be edited.
    fn by_hand(&self, file: &[u8], program: &str) -> String;
    /// Returns what is left of a file that setup made, once canary is out of it.
    fn blank(&self) -> &'static [u8] {
        b""
    }
}

/// Makes the error for a file that canary could not be put in.
pub fn left_alone(path: &Path, cause: &Error, edit: &dyn Edit, program: &str) -> Error {
    let file = files::read(path).ok().flatten().unwrap_or_default();
    anyhow!("left {} alone: {cause:#}; {}", path.display(), edit.by_hand(&file, program))
}

/// Returns whether nobody has edited a file since its backup was made. That is so if adding canary
/// to the backup and taking it out again gives the same as taking it out of the file.
fn is_unedited_since(backup: &[u8], unwired: &[u8], edit: &dyn Edit) -> bool {
    let round_trip = edit.add(backup, "canary").and_then(|wired| edit.remove(&wired));
    round_trip.is_ok_and(|bytes| bytes == unwired)
}

impl Setup<'_> {
    /// Reads the backup of a settings file, if it has one.
    pub(super) fn backup_of(&self, settings: &Path) -> Option<UserFile> {
        UserFile::read(&backups::path_for(self.journal.state, settings))
            .ok()
            .filter(UserFile::exists)
    }

    /// Reads a settings file that is about to be changed.
    pub(super) fn read_settings(&self, path: &Path) -> Result<UserFile> {
        self.move_old_backup(path)?;
        UserFile::read(path)
    }

    /// Moves a backup that version 0.2 kept beside the file, where git could pick it up.
    pub(super) fn move_old_backup(&self, settings: &Path) -> Result<()> {
        let old = UserFile::read(&settings.with_added_extension("canary-backup"))?;
        if old.exists() && !self.is_dry_run {
            backups::save(self.journal.state, settings, old.bytes())?;
            old.delete()?;
        }
        Ok(())
    }

    /// Backs a file up and adds canary to it. An upgrade makes no backup, since that has to be from
    /// before canary.
    ///
    /// Returns the end of a message that says where the backup is, or `None` if the file needed no
    /// change.
    pub(super) fn put_in(
        &mut self,
        file: &UserFile,
        edit: &dyn Edit,
        program: &str,
    ) -> Result<Option<String>> {
        let wired = edit.add(file.bytes(), program)?;
        if wired == file.bytes() {
            return Ok(None);
        }
        let is_upgrade = edit.remove(file.bytes())? != file.bytes();
        if self.is_dry_run || !file.exists() || is_upgrade {
            self.write_wired(file, &wired)?;
            return Ok(Some(String::new()));
        }
        file.check_writable()?;
        let had_backup = self.backup_of(&file.path).is_some();
        backups::save(self.journal.state, &file.path, file.bytes())
            .context("its backup cannot be written")?;
        let backup = backups::path_for(self.journal.state, &file.path);
        let written = self.write_wired(file, &wired);
        if written.is_err() && !had_backup {
            let _ = std::fs::remove_file(&backup);
        }
        written?;
        Ok(Some(format!("; the backup is {}", backup.display())))
    }

    /// Takes canary out of a file.
    ///
    /// Returns whether canary was in it. If so, the backup is used up.
    pub(super) fn take_out(
        &mut self,
        file: &UserFile,
        edit: &dyn Edit,
        backup: Option<UserFile>,
    ) -> Result<bool> {
        if !file.mentions_canary() {
            return Ok(false);
        }
        let unwired = edit.remove(file.bytes())?;
        if unwired == file.bytes() {
            return Ok(false);
        }
        let original = backup
            .as_ref()
            .map(UserFile::bytes)
            .filter(|original| is_unedited_since(original, &unwired, edit));
        // A file that holds nothing else is deleted, even if the install record has lost it.
        if unwired.is_empty() && backup.is_none() {
            self.installed.made.insert(file.real_path());
        }
        self.write_back(file, original.unwrap_or(&unwired), edit.blank())?;
        if !self.is_dry_run
            && let Some(backup) = backup
        {
            let _ = backup.delete();
        }
        Ok(true)
    }
}
