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
    /// What to tell the person to do if the file cannot be edited.
    fn by_hand(&self, file: &[u8], program: &str) -> String;
    /// What is left of a file that setup made, once canary is out of it.
    fn blank(&self) -> &'static [u8] {
        b""
    }
}

/// The error for a file that canary could not be put in.
pub fn left_alone(path: &Path, cause: &Error, edit: &dyn Edit, program: &str) -> Error {
    let file = files::read(path).ok().flatten().unwrap_or_default();
    anyhow!("left {} alone: {cause:#}; {}", path.display(), edit.by_hand(&file, program))
}

impl Setup<'_> {
    /// The backup of a settings file, if it has one.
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

    /// Version 0.2 kept the backup beside the file, where git could pick it up.
    pub(super) fn move_old_backup(&self, settings: &Path) -> Result<()> {
        let old = UserFile::read(&settings.with_added_extension("canary-backup"))?;
        if old.exists() && !self.is_dry_run {
            backups::save(self.journal.state, settings, old.bytes())?;
            old.delete()?;
        }
        Ok(())
    }

    /// Returns the end of a message that says where the backup is, or none if the file needed no
    /// change. An upgrade makes no backup, since that has to be from before canary.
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
        let is_an_upgrade = edit.remove(file.bytes())? != file.bytes();
        if self.is_dry_run || !file.exists() || is_an_upgrade {
            return self.write_wired(file, &wired).map(|()| Some(String::new()));
        }
        file.check_writable()?;
        let had_a_backup = self.backup_of(&file.path).is_some();
        backups::save(self.journal.state, &file.path, file.bytes())
            .context("its backup cannot be written")?;
        let backup = backups::path_for(self.journal.state, &file.path);
        let written = self.write_wired(file, &wired);
        if written.is_err() && !had_a_backup {
            let _ = std::fs::remove_file(&backup);
        }
        written.map(|()| Some(format!("; the backup is {}", backup.display())))
    }

    /// Returns whether canary was in the file. If so, the backup is used up.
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
        // If adding canary to the backup and taking it out gives the same, nobody has edited the
        // file since.
        let gives_the_same = |old: &&[u8]| {
            let left = edit.add(old, "canary").and_then(|wired| edit.remove(&wired));
            left.is_ok_and(|left| left == unwired)
        };
        let original = backup.as_ref().map(UserFile::bytes).filter(gives_the_same);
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
