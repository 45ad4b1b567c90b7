//! Codex's past: its transcripts, and its list of prompts for those that are gone.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Codex, TRANSCRIPTS};
use crate::agents::history::{self, DamagedLines, History, PROMPT_LIST, Sink};
use crate::agents::{Agent, Json};
use crate::os::World;
use crate::os::records::files_below;

impl History for Codex {
    fn files(&self, world: &World) -> Vec<PathBuf> {
        let folder = self.folder(world);
        // The list is first, as the quickest to read.
        [vec![folder.join(PROMPT_LIST)], transcripts_in(&folder)].concat()
    }

    fn recognises_line(&self, line: Json) -> bool {
        let is_entry = line.get("payload").is_object() && line.get("timestamp").exists();
        is_entry || (line.get("session_id").exists() && line.get("ts").exists())
    }

    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<DamagedLines> {
        if history::is_prompt_list(path)? {
            return history::read_prompt_list(self, path, world, transcripts_in, sink);
        }
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}

fn transcripts_in(folder: &Path) -> Vec<PathBuf> {
    let archived = files_below(&folder.join("archived_sessions"), 1, ".jsonl");
    [TRANSCRIPTS.files(folder), archived].concat()
}
