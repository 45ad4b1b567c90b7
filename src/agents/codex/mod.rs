//! Codex CLI. Its hooks show neither exit statuses nor whether a script started the session, so
//! events come from the transcript. The hooks trigger each read, and add the approvals it lacks.

mod conflicts;
mod history;
mod rules;
mod thread;

use std::path::{Path, PathBuf};

use serde_json::json;

pub use self::thread::Thread;
use super::transcript_entry::{Signal, TranscriptEntry};
use super::{
    Agent, Conflict, History, Integration, Json, PROGRAM, Payload, Transcripts, VARIABLES,
};
use crate::os::World;

const EVENTS: &[&str] =
    &["UserPromptSubmit", "PermissionRequest", "PostToolUse", "Interrupt", "Stop"];
/// Any change to this makes Codex ask every user for a review again.
const GROUP: &str = r#"{"hooks": [{"type": "command", "command": "@CANARY@ hook codex >/dev/null 2>&1 || true", "timeout": 2}]}"#;

const TRANSCRIPTS: Transcripts = Transcripts {
    place: ("sessions", 4),
    is_in_time_order: true,
    keywords: &[
        "\"event_msg\"",
        "\"session_meta\"",
        "\"turn_context\"",
        "\"compacted\"",
        "\"function_call",
        "<user_shell_command>",
    ],
    parse_entry: rules::parse_entry,
};

pub struct Codex;

impl Agent for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn title(&self) -> &'static str {
        "Codex"
    }

    fn folder(&self, world: &World) -> PathBuf {
        world.folder("CODEX_HOME", ".codex")
    }

    fn integrations(&self, folder: &Path) -> Vec<Integration> {
        let args = json!(["-c", format!("{PROGRAM} mcp --footer")]).to_string();
        let entries = [
            ["features", "tui_extensions_statusline", "true"],
            ["mcp_servers.canary_bird", "command", "\"sh\""],
            ["mcp_servers.canary_bird", "args", &args],
            ["mcp_servers.canary_bird", "env_vars", VARIABLES],
            ["mcp_servers.canary_bird", "startup_timeout_sec", "2"],
            ["tui", "status_line_provider", r#"{ server = "canary_bird", tool = "bird" }"#],
        ];
        let entries = entries.map(|entry| entry.map(String::from)).into();
        vec![
            Integration::Hooks { file: folder.join("hooks.json"), events: EVENTS, group: GROUP },
            Integration::Footer { file: folder.join("config.toml"), entries },
        ]
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        let session = json.get("session_id").text()?;
        if json.get("agent_id").exists() {
            // A subagent sent it.
            return Some(Payload::default());
        }
        let transcript = json.get("transcript_path").path();
        let signal = match json.get("hook_event_name").name() {
            "PermissionRequest" => Some(Signal::Asks(None)),
            "PostToolUse" => Some(Signal::WentAhead),
            _ => None,
        };
        let entry = signal
            .map(|signal| TranscriptEntry::new(None, json.get("tool_use_id").hash(), vec![signal]));
        Some(Payload { session: Some(session), transcript, entry, ..Payload::usual(json) })
    }

    fn recognises(&self, json: Json) -> bool {
        json.get("payload").is_object() && json.get("timestamp").exists()
    }

    fn transcripts(&self) -> Option<Transcripts> {
        Some(TRANSCRIPTS)
    }

    fn history(&self) -> Option<&'static dyn History> {
        Some(&Codex)
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        conflicts::find(&self.folder(world))
    }

    fn last_step(&self) -> Option<&'static str> {
        Some("start codex, and accept canary's hooks when it says that hooks need review")
    }
}
