//! Claude Code.

mod payload;
mod rules;
mod settings;
#[cfg(test)]
mod tests;

use anyhow::Result;

use super::{Agent, Files, Json, Parsed, Payload, StatusLine};
use crate::os::World;

pub struct ClaudeCode;

impl Agent for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn payload(&self, json: Json, world: &World) -> Option<Payload> {
        let pid = world.variable("CLAUDE_PID").and_then(|it| it.to_str()?.parse().ok());
        Some(Payload { pid, ..payload::read(json) })
    }

    fn record(&self, json: Json) -> Parsed {
        rules::record(json)
    }

    fn may_have_signals(&self, line: &[u8]) -> bool {
        rules::may_have_signals(line)
    }

    fn files(&self, world: &World) -> Files {
        let folder = world.folder("CLAUDE_CONFIG_DIR", ".claude");
        Files {
            settings: folder.join("settings.json"),
            transcripts: (folder.join("projects"), 2),
            prompt_history: Some(folder.join("history.jsonl")),
            folder,
        }
    }

    fn status_line_here(&self, world: &World) -> Result<StatusLine> {
        settings::status_line_here(world, &self.files(world).settings)
    }
}
