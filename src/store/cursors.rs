//! One small file for each transcript, holding the place where reading stopped.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Store, sealed};

/// A transcript that loses its cursor is read again, which costs time and counts nothing twice.
const CURSORS_KEPT: usize = 64;

impl Store<'_> {
    pub fn cursor<T: DeserializeOwned>(&self, key: u64) -> Option<T> {
        sealed::read(&self.cursor_file(key)).ok()?.map(|(cursor, _)| cursor)
    }

    pub fn save_cursor(&self, key: u64, cursor: &impl Serialize) -> Option<()> {
        self.save_among_others(&self.cursor_file(key), cursor)
    }

    /// Saves a file in a folder that keeps only its newest.
    pub(super) fn save_among_others(&self, path: &Path, value: &impl Serialize) -> Option<()> {
        let writer = self.try_writer()?;
        if !path.exists() {
            Self::make_room_in(path.parent()?);
        }
        sealed::write(&writer, path, value).ok()
    }

    pub fn has_cursors(&self) -> bool {
        self.own_file("cursors").exists()
    }

    fn make_room_in(folder: &Path) {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .map(|it| (it.metadata().and_then(|it| it.modified()).ok(), it.path()))
            .collect();
        files.sort_unstable();
        for (_, path) in files.iter().rev().skip(CURSORS_KEPT - 1) {
            let _ = fs::remove_file(path);
        }
    }

    fn cursor_file(&self, key: u64) -> PathBuf {
        self.own_file(&format!("cursors/{key:016x}"))
    }
}
