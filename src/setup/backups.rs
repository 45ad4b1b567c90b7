//! Copies of other programs' settings files, from before setup changed them.

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::hash::hash;
use crate::state::writer::{open_private, unwritable};
use crate::state::{Declaration, DeletedBy, StateFolder};

pub const FOLDER: Declaration = Declaration::folder("local/backups", DeletedBy::Purge);

/// Names the copy of a file. A hash of the whole path keeps files of the same name apart.
pub fn path_for(state: StateFolder, original: &Path) -> PathBuf {
    let key = hash(&[original.as_os_str().as_bytes()]);
    let name = original.file_name().unwrap_or_default().display();
    state.path_of(&FOLDER).join(format!("{key:016x}-{name}"))
}

pub fn save(state: StateFolder, original: &Path, contents: &[u8]) -> Result<()> {
    let path = path_for(state, original);
    write_copy(&path, contents).map_err(|error| unwritable(&path, &error))
}

fn write_copy(path: &Path, contents: &[u8]) -> io::Result<()> {
    // The state folder may itself be in a repository.
    write_to_disk(&path.with_file_name(".gitignore"), b"*\n")?;
    write_to_disk(path, contents)
}

fn write_to_disk(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = open_private(path, |options| options.write(true).truncate(true))?;
    file.write_all(contents)?;
    file.sync_all()
}
