//! Codex's past: its transcripts, and its list of prompts for those that are gone.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Codex, TRANSCRIPTS};
use crate::agents::history::{self, History, PROMPT_LIST, Sink, first_line_has};
use crate::os::records::files_below;

impl History for Codex {
    fn files(&self, folder: &Path) -> Vec<PathBuf> {
        // The list is first, as the quickest to read.
        [vec![folder.join(PROMPT_LIST)], transcripts(folder)].concat()
    }

    fn recognises_file(&self, start: &str) -> bool {
        first_line_has(start, "\"type\":\"session_meta\"")
            || first_line_has(start, "{\"session_id\":")
    }

    fn read(&self, path: &Path, folder: &Path, sink: Sink) -> Result<()> {
        if history::is_prompt_list(path) {
            return history::read_prompt_list(self, path, &transcripts(folder), sink);
        }
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}

fn transcripts(folder: &Path) -> Vec<PathBuf> {
    let archived = files_below(&folder.join("archived_sessions"), 1, ".jsonl");
    [TRANSCRIPTS.files(folder), archived].concat()
}
