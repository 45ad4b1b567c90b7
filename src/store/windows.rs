//! One small file for each Claude Code process, saying which session it is showing.

use std::os::unix::fs::MetadataExt;

use super::{Store, sealed};
use crate::claude::Window;
use crate::time::UnixTime;

impl Store<'_> {
    /// A file from before the process started is about another that had the same pid.
    pub fn window(&self, pid: u32, started: UnixTime) -> Option<Window> {
        let path = self.own_file(&format!("windows/{pid}"));
        path.metadata().ok().filter(|file| file.mtime() + 2 >= started)?;
        sealed::read(&path).ok()?.map(|(window, _)| window)
    }

    /// Writes only on a change, which is once or twice in a session.
    pub fn note_window(&self, pid: u32, window: &Window) -> Option<()> {
        let path = self.own_file(&format!("windows/{pid}"));
        if sealed::read(&path)
            .is_ok_and(|known| known.is_some_and(|(known, _): (Window, _)| known == *window))
        {
            return Some(());
        }
        self.save_among_others(&path, window)
    }
}
