//! The agents that keep transcripts. Two also keep a list of every prompt, for longer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::{Sink, Source, files_below, for_each_line};
use crate::agents::{self, Agent};
use crate::hours::{AgentName, Kind};
use crate::os::lines::Position;
use crate::os::{World, files};

const PROMPT_LIST: &str = "history.jsonl";
/// A transcript's name ends with its session's UUID.
const ID_LENGTH: usize = 36;

pub struct AgentHistory {
    name: &'static str,
    /// The folders within its own that hold transcripts, and how far below them those are.
    places: &'static [(&'static str, usize)],
    /// The start of a transcript or of its list of prompts has one of these.
    marks: &'static [&'static str],
}

pub const CLAUDE: AgentHistory = AgentHistory {
    name: "claude",
    places: &[("projects", 2)],
    marks: &["\"sessionId\"", "\"display\"", "\"uuid\""],
};
pub const CODEX: AgentHistory = AgentHistory {
    name: "codex",
    places: &[("sessions", 4), ("archived_sessions", 1)],
    marks: &["\"type\":\"session_meta\"", "{\"session_id\":"],
};
pub const COPILOT: AgentHistory = AgentHistory {
    name: "copilot",
    places: &[("session-state", 2)],
    marks: &["\"type\":\"session.start\""],
};

/// A line of that list. Claude Code counts milliseconds, and Codex seconds. Slash commands are
/// listed too, and most of them send no prompt.
#[derive(Deserialize)]
struct ListedPrompt {
    timestamp: Option<i64>,
    ts: Option<i64>,
    #[serde(default, alias = "sessionId")]
    session_id: String,
    #[serde(default, alias = "display")]
    text: String,
}

impl Source for AgentHistory {
    fn name(&self) -> &'static str {
        self.name
    }

    /// The list is first, as the quickest to read.
    fn files(&self, world: &World) -> Vec<PathBuf> {
        [folder_of(self.name, world).join(PROMPT_LIST)]
            .into_iter()
            .chain(self.transcripts(world))
            .collect()
    }

    fn recognises(&self, start: &str) -> bool {
        let first_line = start.lines().next().unwrap_or_default();
        let text = if self.name == CLAUDE.name { start } else { first_line };
        start.starts_with('{') && self.marks.iter().any(|mark| text.contains(mark))
    }

    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<()> {
        if !path.to_string_lossy().contains("history.") {
            let read = agents::read_whole_transcript(agent(self.name), path, sink);
            return read.map_err(|error| files::unusable(path, &error));
        }
        let id = |path: &PathBuf| {
            let name = path.file_stem()?.to_str()?;
            Some(name.get(name.len().saturating_sub(ID_LENGTH)..)?.to_owned())
        };
        let transcribed: BTreeSet<String> = self.transcripts(world).iter().filter_map(id).collect();
        for_each_line(path, Position::default(), |line| {
            let prompt = serde_json::from_slice(line).ok().filter(|it: &ListedPrompt| {
                !transcribed.contains(&it.session_id) && !it.text.starts_with('/')
            });
            if let Some(time) = prompt.and_then(|it| it.ts.or(it.timestamp.map(|time| time / 1000)))
            {
                sink(time, prompt_to(self.name));
            }
        })
    }
}

impl AgentHistory {
    fn transcripts(&self, world: &World) -> Vec<PathBuf> {
        let folder = folder_of(self.name, world);
        self.places
            .iter()
            .flat_map(|&(place, depth)| files_below(&folder.join(place), depth, ".jsonl"))
            .collect()
    }
}

fn agent(name: &str) -> &'static dyn Agent {
    agents::named(name).expect("each of these sources has an agent's name")
}

pub fn folder_of(name: &str, world: &World) -> PathBuf {
    agent(name).folder(world)
}

pub fn prompt_to(name: &str) -> Kind {
    Kind::ImportedPrompt(AgentName::new(name).expect("an agent's name is a short word"))
}
