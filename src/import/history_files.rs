//! Where the person's shells keep their history, if that is not in the usual place.

use std::path::{Path, PathBuf};

use crate::state::{DeletedBy, StateFile, StateFolder};

const PATHS_KEPT: usize = 8;

/// The paths of the moved histories, the newest last. `forget` deletes them, since some people keep
/// a history for each project, and the next shell notes its own again.
pub const MOVED_HISTORIES: StateFile<Vec<PathBuf>> =
    StateFile::single("local/history-files", DeletedBy::Forget);

pub fn note_history_file(state: StateFolder, path: &Path) {
    MOVED_HISTORIES.of(state).try_update(|paths| {
        if !paths.iter().any(|known| known == path) {
            paths.push(path.to_owned());
            paths.drain(..paths.len().saturating_sub(PATHS_KEPT));
        }
    });
}
