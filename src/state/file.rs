//! A small file of this machine's own: one value, as JSON behind a checksum.

use std::fs;
use std::io;
use std::marker::PhantomData;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::writer::{Writer, is_draft, unwritable};
use super::{Declaration, DeletedBy, StateFolder, checksummed};
use crate::os::files;
use crate::time::UnixTime;

/// This is more than anyone has windows open, since those would push each other out in turn.
const FILES_KEPT: usize = 512;

/// Declares where values of one type are kept: in one file, or in a folder with a file for each key.
pub struct StateFile<T> {
    pub declaration: Declaration,
    value: PhantomData<fn() -> T>,
}

/// The place of one value.
pub struct Slot<'a, T> {
    folder: StateFolder<'a>,
    path: PathBuf,
    /// Only the newest files of its folder are kept.
    is_keyed: bool,
    value: PhantomData<fn() -> T>,
}

impl<T> StateFile<T> {
    pub const fn single(path: &'static str, deleted_by: DeletedBy) -> Self {
        Self { declaration: Declaration::file(path, deleted_by), value: PhantomData }
    }

    /// Declares a folder of which only the newest files are kept, so each value has to be one that
    /// can be made again.
    pub const fn keyed(path: &'static str, deleted_by: DeletedBy) -> Self {
        Self { declaration: Declaration::folder(path, deleted_by), value: PhantomData }
    }

    /// Gives the place of a single file's value.
    pub fn of<'a>(&self, folder: StateFolder<'a>) -> Slot<'a, T> {
        Slot {
            folder,
            path: folder.path_of(&self.declaration),
            is_keyed: false,
            value: PhantomData,
        }
    }

    /// Gives the place of the value whose key is this hash.
    pub fn with_key<'a>(&self, folder: StateFolder<'a>, key: u64) -> Slot<'a, T> {
        self.named(folder, &format!("{key:016x}"))
    }

    /// Gives the place of the value whose key is this word.
    pub fn named<'a>(&self, folder: StateFolder<'a>, name: &str) -> Slot<'a, T> {
        let path = folder.path_of(&self.declaration).join(name);
        Slot { folder, path, is_keyed: true, value: PhantomData }
    }
}

impl<T: DeserializeOwned> StateFile<T> {
    /// Reads a keyed folder's values, the latest first, each with when it was written by the real clock.
    pub fn latest_first(
        &self,
        folder: StateFolder,
    ) -> impl Iterator<Item = (UnixTime, T)> + use<T> {
        let files = oldest_first(&folder.path_of(&self.declaration)).into_iter().rev();
        // A draft is whole too, for a moment, and would be a second value.
        let files = files.filter(|(_, path)| !is_draft(path));
        files.filter_map(|((seconds, _), path)| Some((seconds, checksummed::value(&path)?)))
    }
}

impl<T> Slot<'_, T> {
    /// Says when the file was written, by the real clock.
    pub fn written_at(&self) -> Option<UnixTime> {
        self.path.metadata().ok().map(|file| file.mtime())
    }

    pub fn exists(&self) -> bool {
        self.written_at().is_some()
    }

    pub fn delete(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl<T: Serialize + DeserializeOwned> Slot<'_, T> {
    /// Returns `None` if the file is missing, damaged or unreadable.
    pub fn read(&self) -> Option<T> {
        checksummed::value(&self.path)
    }

    /// Saves the value if the lock is free. That suits a hook, whose next call saves it again.
    pub fn try_save(&self, value: &T) {
        if let Some(writer) = self.folder.try_writer() {
            let _ = self.save_with(&writer, value);
        }
    }

    /// Waits for the lock and saves the value.
    ///
    /// Fails if the lock stays held, or the file cannot be written.
    pub fn save(&self, value: &T) -> Result<()> {
        let writer = self.folder.wait_for_writer()?;
        self.save_with(&writer, value).map_err(|error| unwritable(&self.path, &error))
    }

    /// Saves the value under a lock that the caller holds.
    pub fn save_with(&self, writer: &Writer, value: &T) -> io::Result<()> {
        let text = checksummed::text(value)?;
        if !self.is_keyed {
            return writer.replace(&self.path, text.as_bytes());
        }
        if !self.path.exists() {
            make_room_in(&self.path.with_file_name(""), FILES_KEPT, |_| true);
        }
        writer.swap(&self.path, text.as_bytes())
    }
}

impl<T: Serialize + DeserializeOwned + PartialEq> Slot<'_, T> {
    /// Saves `new` if the file still holds `seen`, and says whether it did. That gives a turn to
    /// only one of the processes that want it.
    pub fn claim(&self, seen: Option<T>, new: &T) -> bool {
        let Some(writer) = self.folder.try_writer() else { return false };
        if self.read() == seen { self.save_with(&writer, new).is_ok() } else { false }
    }
}

impl<T: Serialize + DeserializeOwned + PartialEq + Default> Slot<'_, T> {
    /// Saves as `save` does, but takes no lock and makes no file if that would change nothing.
    pub fn save_if_changed(&self, value: &T) -> Result<()> {
        if *value == self.read().unwrap_or_default() {
            return Ok(());
        }
        self.save(value)
    }

    /// Changes the value if the lock is free, and returns the changed value either way. That suits
    /// a hook, whose next call makes the same change.
    pub fn try_update(&self, change: impl Fn(&mut T)) -> T
    where
        T: Clone,
    {
        let before = self.read().unwrap_or_default();
        let mut after = before.clone();
        change(&mut after);
        if after != before
            && let Some(writer) = self.folder.try_writer()
        {
            // Another process may have saved its own change before the lock was had.
            let mut latest = self.read().unwrap_or_default();
            change(&mut latest);
            let _ = self.save_with(&writer, &latest);
        }
        after
    }
}

/// Deletes the oldest files, so that one more makes `files_kept`.
pub fn make_room_in(folder: &Path, files_kept: usize, is_ours: fn(&Path) -> bool) {
    let newest_first = oldest_first(folder).into_iter().rev().map(|(_, path)| path);
    for path in newest_first.filter(|path| is_ours(path)).skip(files_kept - 1) {
        let _ = fs::remove_file(path);
    }
}

/// Lists a folder's files, each after its time in seconds and nanoseconds.
fn oldest_first(folder: &Path) -> Vec<((UnixTime, i64), PathBuf)> {
    let mut dated = Vec::new();
    for path in files::paths_in(folder) {
        if let Ok(file) = path.symlink_metadata() {
            dated.push(((file.mtime(), file.mtime_nsec()), path));
        }
    }
    dated.sort_unstable();
    dated
}
