//! Coding agents. Each has a folder here that implements `Agent`, and the files beside the folders
//! serve them all. To add an agent, give it a folder and list it in `AGENTS`.

mod activity;
mod claude;
mod codex;
mod conflict;
mod copilot;
pub mod files;
mod finding;
mod gemini;
mod heuristics;
mod history;
mod inspection;
mod integration;
mod json;
mod opencode;
mod payload;
mod pi;
mod reader;
mod run;
mod seek;
mod seen;
mod session_state;
mod test_detection;
#[cfg(test)]
mod tests;
mod transcript_entry;
mod trigger_stats;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::activity::{Activity, Doing};
pub use self::conflict::{Conflict, Effect};
pub use self::finding::rewritten_event_id;
pub use self::history::{History, writer_of_line};
pub use self::inspection::Inspection;
pub use self::integration::{Integration, PROGRAM, StatusLine, VARIABLES};
use self::json::Json;
pub use self::payload::{Payload, PayloadBody, SessionInfo};
pub use self::session_state::{HookCall, SessionState};
use self::transcript_entry::Parsed;
pub use self::trigger_stats::TriggerStats;
use crate::hours::AgentName;
use crate::os::World;

/// Whatever no other agent recognises is taken for this one's.
pub const DEFAULT_AGENT: &dyn Agent = &claude::ClaudeCode;

pub const AGENTS: &[&dyn Agent] = &[
    &claude::ClaudeCode,
    &codex::Codex,
    &gemini::Gemini,
    &copilot::Copilot,
    &opencode::Opencode,
    &pi::Pi,
];

pub trait Agent {
    /// Returns its program's name, which is also its name in `canary setup`, `canary hook` and the
    /// journal. It must be one that `AgentName` accepts.
    fn name(&self) -> &'static str;
    /// Returns its name in messages.
    fn title(&self) -> &'static str;
    /// Returns the folder of its settings, which exists once the agent has been used.
    fn folder(&self, world: &World) -> PathBuf;
    /// Lists what setup has to add to the files in that folder.
    fn integrations(&self, folder: &Path) -> Vec<Integration>;
    /// Finds its settings that stand in canary's way.
    fn conflicts(&self, world: &World) -> Vec<Conflict>;
    /// Returns the records that `canary import` reads, or `None` if it keeps none that canary can.
    fn history(&self) -> Option<&'static dyn History>;

    /// Parses what it sends to a hook or a status line.
    ///
    /// Returns `None` for an unknown shape.
    fn payload(&self, json: Json, world: &World) -> Option<Payload>;

    /// Returns whether it wrote this status-line payload, or this first line of a transcript.
    fn recognises(&self, json: Json) -> bool {
        json.get("agent").is(self.name())
    }

    /// Returns the format of its transcripts, or `None` if it sends its events one at a time.
    fn transcripts(&self) -> Option<Transcripts> {
        None
    }

    /// Says what the person has to do after `canary setup`, if anything.
    fn last_step(&self) -> Option<&'static str> {
        None
    }

    /// Finds the status line that it would run in the current folder.
    ///
    /// Returns `None` if no other file can outrank its own settings.
    fn status_line_here(&self, _: &World) -> Option<Result<StatusLine>> {
        None
    }

    /// Returns its name as events hold it.
    fn journal_name(&self) -> AgentName {
        AgentName::new(self.name()).expect("a test holds every agent's name to the journal's rule")
    }
}

/// How an agent keeps each session in a file of JSON lines.
#[derive(Clone, Copy)]
pub struct Transcripts {
    /// The folder within its own that holds them, and how far below it they are.
    pub place: (&'static str, usize),
    /// Old lines are never repeated further down, so the file can be searched by time.
    pub is_in_time_order: bool,
    /// A line that has none of these has no signals, and need not be parsed.
    keywords: &'static [&'static str],
    parse_entry: ParseEntry,
}

/// Says what one line of a transcript means.
type ParseEntry = fn(Json, &mut ParserState) -> Parsed;

/// What earlier lines of a transcript have said about the meaning of later ones.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct ParserState {
    codex: codex::Thread,
    copilot: copilot::Session,
}

pub fn names() -> Vec<String> {
    AGENTS.iter().map(|agent| agent.name().into()).collect()
}

pub fn named(name: &str) -> Option<&'static dyn Agent> {
    AGENTS.iter().copied().find(|agent| agent.name().eq_ignore_ascii_case(name))
}

fn author_of(json: Json) -> &'static dyn Agent {
    AGENTS.iter().copied().find(|agent| agent.recognises(json)).unwrap_or(DEFAULT_AGENT)
}
