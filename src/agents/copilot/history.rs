//! Copilot's past, which is its transcripts.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Copilot, TRANSCRIPTS};
use crate::agents::history::{self, History, Sink};

impl History for Copilot {
    fn files(&self, folder: &Path) -> Vec<PathBuf> {
        TRANSCRIPTS.files(folder)
    }

    fn recognises_file(&self, start: &str) -> bool {
        history::first_line_has(start, "\"type\":\"session.start\"")
    }

    fn read(&self, path: &Path, _: &Path, sink: Sink) -> Result<()> {
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}
