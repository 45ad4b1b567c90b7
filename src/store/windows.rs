//! One small file for each Claude Code process, saying which session it is showing.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::{Store, sealed};
use crate::claude::Window;
use crate::time::UnixTime;

impl Store<'_> {
    /// A file from before the process started is about another that had the same pid.
    pub fn window(&self, pid: u32, started: UnixTime) -> Option<Window> {
        let path = self.window_file(pid);
        path.metadata().ok().filter(|file| file.mtime() + 2 >= started)?;
        sealed::value(&path)
    }

    /// Writes only on a change, which is once or twice in a session.
    pub fn note_window(&self, pid: u32, window: &Window) {
        let path = self.window_file(pid);
        if sealed::value(&path).as_ref() != Some(window) {
            self.try_to_save_capped(&path, window);
        }
    }

    fn window_file(&self, pid: u32) -> PathBuf {
        self.own_file(&format!("windows/{pid}"))
    }
}
