//! pi's past: its session files. Their entries share no ids with the extension's events, so only
//! the prompts are taken, which import matches by time.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Pi;
use crate::agents::history::{self, DamagedLines, History, Sink};
use crate::agents::transcript_entry::{Parsed, TURN, TranscriptEntry};
use crate::agents::{Agent, Json, ParserState};
use crate::os::records::files_below;
use crate::os::{World, jsonc};

impl History for Pi {
    fn files(&self, world: &World) -> Vec<PathBuf> {
        let folder = self.folder(world);
        let settings = jsonc::read(&folder.join("settings.json"));
        let by_variable = world.non_empty("PI_CODING_AGENT_SESSION_DIR").map(Path::new);
        let by_setting = settings["sessionDir"].as_str().map(Path::new);
        let mut paths = Vec::new();
        // A folder of the person's choice has no subfolder for each project.
        for chosen in by_variable.into_iter().chain(by_setting) {
            paths.extend(files_below(&world.expand_home(chosen), 1, ".jsonl"));
        }
        paths.extend(files_below(&folder.join("sessions"), 2, ".jsonl"));
        paths
    }

    fn recognises_line(&self, line: Json) -> bool {
        line.get("message.role").exists() && line.get("message.timestamp").exists()
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<DamagedLines> {
        history::read_prompts_of_run(self, parse_entry, path, sink)
    }
}

fn parse_entry(line: Json, _: &mut ParserState) -> Parsed {
    if !line.get("message.role").is("user") {
        return Parsed::Irrelevant;
    }
    let milliseconds = line.get("message.timestamp").number::<i64>();
    let time = milliseconds.map(|milliseconds| milliseconds / 1000);
    Parsed::Entry(TranscriptEntry::new(time, None, vec![TURN]))
}
