//! Folders that keep only their newest files.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::{Store, sealed};

/// More than anyone has windows open, since those would push each other out in turn.
const FILES_KEPT: usize = 512;

impl Store<'_> {
    /// What cannot be saved now is saved by a later refresh.
    pub(super) fn try_to_save_capped(&self, path: &Path, value: &impl Serialize) {
        let Some(writer) = self.try_writer() else { return };
        if let Some(folder) = path.parent().filter(|_| !path.exists()) {
            make_room_in(folder);
        }
        let _ = sealed::write(&writer, path, value);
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
