//! Claude Code. Its status line draws the bird, and reads the session's transcript as it does.

mod history;
mod rules;
mod settings;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Agent, Conflict, History, Integration, Json, Payload, StatusLine, Transcripts};
use crate::os::World;

const SETTINGS: &str = "settings.json";

pub const TRANSCRIPTS: Transcripts = Transcripts {
    place: ("projects", 2),
    is_in_time_order: false,
    keywords: &["\"user\"", "\"assistant\"", "queued_command", "compact_boundary"],
    parse_entry: rules::parse_entry,
};

pub struct ClaudeCode;

impl Agent for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn folder(&self, world: &World) -> PathBuf {
        world.folder("CLAUDE_CONFIG_DIR", ".claude")
    }

    fn integrations(&self, folder: &Path) -> Vec<Integration> {
        vec![Integration::StatusLine { file: folder.join(SETTINGS), takes_comments: false }]
    }

    fn history(&self) -> Option<&'static dyn History> {
        Some(&ClaudeCode)
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        settings::conflicts(world, &self.folder(world).join(SETTINGS))
    }

    fn payload(&self, json: Json, world: &World) -> Option<Payload> {
        let pid = world.variable("CLAUDE_PID").and_then(|pid| pid.to_str()?.parse().ok());
        let transcript = json.get("transcript_path").path();
        Some(Payload { pid, transcript, session: None, ..Payload::usual(json) })
    }

    fn transcripts(&self) -> Option<Transcripts> {
        Some(TRANSCRIPTS)
    }

    fn status_line_here(&self, world: &World) -> Option<Result<StatusLine>> {
        Some(settings::status_line_here(&self.folder(world).join(SETTINGS)))
    }
}
