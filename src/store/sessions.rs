//! A small file for each agent session or process. Only the newest are kept, so each has to be one
//! that can be made again.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Store, checksummed};
use crate::time::UnixTime;

/// More than anyone has windows open, since those would push each other out in turn.
const FILES_KEPT: usize = 512;

#[derive(Clone, Copy)]
pub enum SessionFile {
    /// The place reached in the transcript with this key.
    Cursor(u64),
    /// What the process with this pid is showing.
    Window(u32),
}

impl Store<'_> {
    pub fn session_file<T: DeserializeOwned>(&self, file: SessionFile) -> Option<T> {
        checksummed::value(&self.path_of(file))
    }

    /// By the real clock.
    pub fn written_at(&self, file: SessionFile) -> Option<UnixTime> {
        self.path_of(file).metadata().ok().map(|it| it.mtime())
    }

    /// What cannot be saved now is saved by a later refresh.
    pub fn save_session_file(&self, file: SessionFile, value: &impl Serialize) {
        let Some(writer) = self.try_writer() else { return };
        let path = self.path_of(file);
        if !path.exists() {
            make_room_in(&path.with_file_name(""));
        }
        let _ = checksummed::write(&writer, &path, value);
    }

    pub fn has_cursors(&self) -> bool {
        self.own_file("cursors").exists()
    }

    fn path_of(&self, file: SessionFile) -> PathBuf {
        self.own_file(&match file {
            SessionFile::Cursor(key) => format!("cursors/{key:016x}"),
            SessionFile::Window(pid) => format!("windows/{pid}"),
        })
    }
}

fn make_room_in(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.map(|it| (it.metadata().and_then(|it| it.modified()).ok(), it.path())).collect();
    files.sort_unstable();
    for (_, path) in files.iter().rev().skip(FILES_KEPT - 1) {
        let _ = fs::remove_file(path);
    }
}
