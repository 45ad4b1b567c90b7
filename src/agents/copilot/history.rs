//! Copilot's past, which is its transcripts.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Copilot, TRANSCRIPTS};
use crate::agents::history::{self, DamagedLines, History, Sink};
use crate::agents::{Agent, Json};
use crate::os::World;

impl History for Copilot {
    fn files(&self, world: &World) -> Vec<PathBuf> {
        TRANSCRIPTS.files(&self.folder(world))
    }

    fn recognises_line(&self, line: Json) -> bool {
        line.get("type").name().contains('.') && line.get("data").is_object()
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<DamagedLines> {
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}
