//! Copies of other programs' settings files, from before setup changed them.

use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Store;
use super::writer::{open_private, unwritable};
use crate::hash::hash;

impl Store<'_> {
    pub fn backup_path(&self, original: &Path) -> PathBuf {
        let key = hash(&[original.as_os_str().as_bytes()]);
        let name = original.file_name().unwrap_or_default().display();
        self.own_file(&format!("backups/{key:016x}-{name}"))
    }

    pub fn save_backup(&self, original: &Path, contents: &[u8]) -> Result<()> {
        let path = self.backup_path(original);
        let write = |path: &Path, contents: &[u8]| {
            let mut file = open_private(path, |options| options.write(true).truncate(true))?;
            file.write_all(contents)?;
            file.sync_all()
        };
        // The state folder may itself be in a repository.
        write(&path.with_file_name(".gitignore"), b"*\n")
            .and_then(|()| write(&path, contents))
            .map_err(|error| unwritable(&path, &error))
    }
}
