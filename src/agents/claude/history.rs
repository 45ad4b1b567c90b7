//! Claude Code's past: its transcripts, and its list of prompts for those that have expired.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{ClaudeCode, TRANSCRIPTS};
use crate::agents::history::{self, DamagedLines, History, PROMPT_LIST, Sink};
use crate::agents::{Agent, Json};
use crate::os::World;

impl History for ClaudeCode {
    fn files(&self, world: &World) -> Vec<PathBuf> {
        let folder = self.folder(world);
        // The list is first, as the quickest to read.
        [vec![folder.join(PROMPT_LIST)], TRANSCRIPTS.files(&folder)].concat()
    }

    fn recognises_line(&self, line: Json) -> bool {
        let is_entry = line.get("uuid").exists() && line.get("type").exists();
        line.get("timestamp").exists() && (is_entry || line.get("display").exists())
    }

    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<DamagedLines> {
        if history::is_prompt_list(path)? {
            return history::read_prompt_list(self, path, world, sessions_in, sink);
        }
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}

/// Lists the sessions that have a transcript, which is named for its session.
fn sessions_in(folder: &Path) -> Vec<String> {
    let transcripts = TRANSCRIPTS.files(folder);
    let names = transcripts.iter().filter_map(|transcript| transcript.file_stem());
    names.map(|name| name.to_string_lossy().into_owned()).collect()
}
