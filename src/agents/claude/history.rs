//! Claude Code's past: its transcripts, and its list of prompts for those that have expired.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{ClaudeCode, TRANSCRIPTS};
use crate::agents::history::{self, History, PROMPT_LIST, Sink};

/// The start of a transcript or of the list of prompts has one of these.
const MARKS: [&str; 3] = ["\"sessionId\"", "\"display\"", "\"uuid\""];

impl History for ClaudeCode {
    fn files(&self, folder: &Path) -> Vec<PathBuf> {
        // The list is first, as the quickest to read.
        [vec![folder.join(PROMPT_LIST)], TRANSCRIPTS.files(folder)].concat()
    }

    fn recognises_file(&self, start: &str) -> bool {
        start.starts_with('{') && MARKS.iter().any(|mark| start.contains(mark))
    }

    fn read(&self, path: &Path, folder: &Path, sink: Sink) -> Result<()> {
        if history::is_prompt_list(path) {
            return history::read_prompt_list(self, path, &TRANSCRIPTS.files(folder), sink);
        }
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}
