//! Codex's past: its transcripts, and its list of prompts for those that are gone.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Codex, TRANSCRIPTS};
use crate::agents::history::{self, DamagedLines, History, PROMPT_LIST, Sink};
use crate::agents::{Agent, Json};
use crate::os::lines::fetch;
use crate::os::records::files_below;
use crate::os::{World, files};

const COMPRESSED: &str = ".jsonl.zst";
/// A thread's id is a UUID.
const ID_LENGTH: usize = 36;
/// A line's payload begins within this many bytes.
const FIRST_BYTES: u64 = 512;

impl History for Codex {
    fn files(&self, world: &World) -> Vec<PathBuf> {
        let folder = self.folder(world);
        // The list is first, as the quickest to read.
        let list = vec![folder.join(PROMPT_LIST)];
        [list, rollouts_in(&folder, ".jsonl"), rollouts_in(&folder, COMPRESSED)].concat()
    }

    fn is_compressed(&self, path: &Path) -> bool {
        path.to_string_lossy().ends_with(COMPRESSED)
    }

    fn recognises_line(&self, line: Json) -> bool {
        let is_entry = line.get("payload").is_object() && line.get("timestamp").exists();
        is_entry || (line.get("session_id").exists() && line.get("ts").exists())
    }

    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<DamagedLines> {
        if history::is_prompt_list(path)? {
            return history::read_prompt_list(self, path, world, sessions_in, sink);
        }
        history::read_transcript(self, TRANSCRIPTS, path, sink)
    }
}

fn rollouts_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let (subfolder, depth) = TRANSCRIPTS.place;
    let archived = files_below(&folder.join("archived_sessions"), 1, ending);
    [files_below(&folder.join(subfolder), depth, ending), archived].concat()
}

/// Lists the threads that have a rollout from which their prompts can be read.
fn sessions_in(folder: &Path) -> Vec<String> {
    let mut rollouts = rollouts_in(folder, ".jsonl");
    rollouts.retain(|rollout| has_times(rollout).unwrap_or(false));
    rollouts.iter().filter_map(|rollout| thread_in_name(rollout)).collect()
}

/// Says whether each line is a payload with a time, which those of the earliest versions are not.
fn has_times(rollout: &Path) -> io::Result<bool> {
    let (file, metadata) = files::open(rollout)?;
    let start = fetch(&file, 0..metadata.len().min(FIRST_BYTES))?;
    Ok(String::from_utf8_lossy(&start).contains("\"payload\""))
}

/// Reads `rollout-TIME-THREAD.jsonl`, or a reverted thread's `rollout-TIME-THREAD_ROLLOUT.jsonl`.
fn thread_in_name(rollout: &Path) -> Option<String> {
    let name = rollout.file_stem()?.to_str()?.split('_').next()?;
    Some(name.get(name.len().saturating_sub(ID_LENGTH)..)?.into())
}
