//! Gemini CLI, which tells its hooks of each event. It has nowhere to draw the bird.

mod conflicts;
mod history;
mod log;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::transcript_entry::{Call, Signal, TranscriptEntry, WORK};
use super::{Agent, Conflict, Doing, History, Integration, Json, PROGRAM, Payload};
use crate::os::World;

const MANIFEST: &str =
    r#"{"name": "canary", "version": "1.0.0", "description": "Written by canary setup"}"#;
const FOOTERS: [&str; 4] =
    ["</untrusted_context>", "Process Group PGID: ", "Background PIDs: ", "Signal: "];

pub struct Gemini;

impl Agent for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn folder(&self, world: &World) -> PathBuf {
        world.folder("GEMINI_CLI_HOME", "").join(".gemini")
    }

    fn integrations(&self, folder: &Path) -> Vec<Integration> {
        // Gemini blocks the prompt if a hook fails with anything on standard error.
        let command = format!("{PROGRAM} hook gemini >/dev/null 2>&1 || true");
        let hook = json!({"name": "canary", "description": "Written by canary setup", "type": "command", "command": command, "timeout": 2000});
        let group = json!([{"hooks": [hook]}]);
        let hooks = json!({"hooks": {"BeforeAgent": group, "AfterAgent": group, "AfterTool": group, "Notification": group}});
        let extension = folder.join("extensions/canary");
        vec![
            Integration::OwnFile {
                file: extension.join("gemini-extension.json"),
                text: format!("{MANIFEST}\n"),
            },
            Integration::OwnFile {
                file: extension.join("hooks/hooks.json"),
                text: format!("{hooks:#}\n"),
            },
        ]
    }

    fn history(&self) -> Option<&'static dyn History> {
        Some(&Gemini)
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        conflicts::find(world, &self.folder(world))
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        let session = json.get("session_id").text()?;
        let event = json.get("hook_event_name").name();
        let mut time = json.get("timestamp").time();
        let mut id = None;
        let signals = match event {
            "BeforeAgent" => match log::entry_for(json) {
                Some(typed) => {
                    // A hook that sends the same words round again finds the same entry.
                    time = Some(typed.time);
                    id = Some(typed.id);
                    Signal::turn(&json.get("prompt").text().unwrap_or_default())
                }
                None => vec![Signal::Untyped],
            },
            "AfterAgent" => vec![WORK],
            "AfterTool" => result_signals(json),
            "Notification" if json.get("notification_type").is("ToolPermission") => {
                vec![Signal::Asks(None)]
            }
            _ => return Some(Payload::default()),
        };
        let stop = if event == "AfterAgent" { Some(Doing::Waiting) } else { None };
        let entry = Some(TranscriptEntry::new(Some(time?), id, signals).with_stop(stop));
        Some(Payload { session: Some(session), entry, ..Payload::usual(json) })
    }
}

fn result_signals(json: Json) -> Vec<Signal> {
    let input = json.get("tool_input");
    let response = json.get("tool_response");
    let output = response.get("llmContent").text().unwrap_or_default();
    let mut has_failed = response.get("error").exists();
    let action = match json.get("tool_name").name() {
        "run_shell_command" => {
            has_failed |= shows_failure(&output);
            if output.lines().take(2).any(|line| line.starts_with("Command was cancelled by user"))
            {
                return Signal::interruption();
            }
            Signal::ran(input.get("command"))
        }
        "write_file" | "replace" => Some(Signal::edited(input.get("file_path"), json.get("cwd"))),
        _ => None,
    };
    Call { action, has_failed }.signals()
}

/// Returns whether a command's output ends with an exit code other than zero. Gemini's own lines
/// come last, so the same words further up decide nothing.
fn shows_failure(output: &str) -> bool {
    let last = output.lines().rfind(|line| !FOOTERS.iter().any(|footer| line.starts_with(footer)));
    last.is_some_and(|line| line.starts_with("Exit Code: ") && line != "Exit Code: 0")
}
