//! Coding agents. What is particular to one is in its folder, behind `Agent`. The files beside
//! the folders are written once, for any of them.

mod activity;
mod claude;
mod cursor;
mod habits;
mod inspection;
mod json;
mod payload;
mod reader;
mod record;
mod seen;
mod test_detection;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::Result;

pub use self::activity::{Activity, Doing, Window};
pub use self::cursor::{Cursor, session_of, transcript_key};
pub use self::habits::Habits;
pub use self::inspection::Inspection;
use self::json::Json;
pub use self::payload::Payload;
use self::record::Parsed;
use crate::os::World;

/// A payload goes to the first that knows it, so Claude Code, which takes any, stays last.
pub const AGENTS: &[&dyn Agent] = &[&claude::ClaudeCode];

pub trait Agent {
    /// Its program's name, which is also its target in `canary setup`.
    fn name(&self) -> &'static str;
    fn title(&self) -> &'static str;

    /// None if this is not one of its payloads.
    fn payload(&self, json: Json, world: &World) -> Option<Payload>;

    /// One JSON object: a line of a transcript, or an event that was sent by itself.
    fn record(&self, json: Json) -> Parsed;
    /// A quick test that spares `record` the lines with nothing to count.
    fn may_have_signals(&self, line: &[u8]) -> bool;

    fn files(&self, world: &World) -> Files;
    /// The status line that it would run if it were started in this folder.
    fn status_line_here(&self, world: &World) -> Result<StatusLine>;
}

pub struct Files {
    /// It exists once the agent has been used.
    pub folder: PathBuf,
    /// The JSON file whose `statusLine` setup wires.
    pub settings: PathBuf,
    /// The folder below which it keeps a `.jsonl` file for each session, and how far below.
    pub transcripts: (PathBuf, usize),
    /// JSON lines with a `timestamp` in milliseconds for each prompt ever typed.
    pub prompt_history: Option<PathBuf>,
}

pub struct StatusLine {
    /// The settings file that wins, and the command in it.
    pub winner: Option<(PathBuf, String)>,
    /// What would keep any command from running, and the remedy.
    pub obstacle: Option<(String, &'static str)>,
}

/// The last in the list stands for any other name, and for state from before there was a list.
pub fn named(name: &str) -> &'static dyn Agent {
    *AGENTS.iter().find(|agent| agent.name() == name).unwrap_or(&AGENTS[AGENTS.len() - 1])
}
