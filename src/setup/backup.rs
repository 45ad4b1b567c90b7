//! A copy of a settings file from before setup. If the file is otherwise unchanged at removal, the
//! copy goes back whole, with every quirk of its spelling.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Setup;
use super::foreign_file::ForeignFile;

pub fn path_for(settings: &Path) -> PathBuf {
    let mut path = OsString::from(settings);
    path.push(".canary-backup");
    path.into()
}

pub fn of(settings: &Path) -> Option<ForeignFile> {
    ForeignFile::read(&path_for(settings)).ok().filter(ForeignFile::exists)
}

impl Setup<'_> {
    /// Gives the words to add about the backup. `has_the_bird` is true of an upgrade, which must
    /// not replace a backup that is older.
    pub(super) fn write_with_backup(
        &mut self,
        file: &ForeignFile,
        text: &str,
        has_the_bird: bool,
    ) -> Result<String> {
        if self.is_dry_run || !file.exists() {
            return self.write(file, text.as_bytes()).map(|()| String::new());
        }
        file.check_writable()?;
        let backup = ForeignFile::read(&path_for(&file.path))?;
        if !(has_the_bird && backup.exists()) {
            backup.replace(file.bytes()).context("its backup cannot be written")?;
        }
        let written = self.write(file, text.as_bytes());
        if written.is_err() && !backup.exists() {
            let _ = std::fs::remove_file(&backup.path);
        }
        written.map(|()| format!("; the backup is {}", backup.path.display()))
    }
}
