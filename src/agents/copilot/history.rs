//! Copilot's past, which is its transcripts.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Copilot, TRANSCRIPTS};
use crate::agents::history::{self, DamagedLines, History, Sink};
use crate::agents::{Agent, Json};
use crate::os::World;
use crate::os::records::files_below;

impl History for Copilot {
    fn files(&self, world: &World) -> Vec<PathBuf> {
        let folder = self.folder(world);
        // Older versions gave a session a file, and no folder.
        let older = files_below(&folder.join("session-state"), 1, ".jsonl");
        [TRANSCRIPTS.files(&folder), older].concat()
    }

    fn recognises_line(&self, line: Json) -> bool {
        line.get("type").name().contains('.') && line.get("data").is_object()
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<DamagedLines> {
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}
