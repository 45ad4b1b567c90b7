//! One small file for each transcript, holding the place where reading stopped. A transcript that
//! loses its cursor is read again, which costs time and counts nothing twice.

use std::path::PathBuf;

use super::{Store, sealed};
use crate::claude::Cursor;

const FOLDER: &str = "cursors";

impl Store<'_> {
    pub fn cursor(&self, key: u64) -> Cursor {
        sealed::value(&self.cursor_file(key)).unwrap_or_default()
    }

    pub fn save_cursor(&self, key: u64, cursor: &Cursor) {
        self.try_to_save_capped(&self.cursor_file(key), cursor);
    }

    pub fn has_cursors(&self) -> bool {
        self.own_file(FOLDER).exists()
    }

    fn cursor_file(&self, key: u64) -> PathBuf {
        self.own_file(FOLDER).join(format!("{key:016x}"))
    }
}
