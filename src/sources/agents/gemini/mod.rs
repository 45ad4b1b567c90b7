//! Gemini CLI, which tells its hooks of each event. It has nowhere to draw the bird.

mod conflicts;
mod log;

pub use self::log::is_built_in;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::transcript_entry::{Call, Signal, TranscriptEntry, WORK};
use super::{Agent, Conflict, Doing, Integration, Json, PROGRAM, Payload};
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

    fn wiring(&self, folder: &Path) -> Vec<Integration> {
        // Gemini blocks the prompt if a hook fails with anything on standard error.
        let command = format!("{PROGRAM} hook gemini >/dev/null 2>&1 || true");
        let hook = json!({"name": "canary", "description": "Written by canary setup", "type": "command", "command": command, "timeout": 2000});
        let group = json!([{"hooks": [hook]}]);
        let hooks = json!({"hooks": {"BeforeAgent": group, "AfterAgent": group, "AfterTool": group, "Notification": group}});
        let own = |name: &str, text| Integration::OwnFile {
            file: folder.join("extensions/canary").join(name),
            text,
        };
        vec![
            own("gemini-extension.json", format!("{MANIFEST}\n")),
            own("hooks/hooks.json", format!("{hooks:#}\n")),
        ]
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        conflicts::find(world, &self.folder(world))
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        let (session, event) = (json.get("session_id").text()?, json.get("hook_event_name").name());
        let (mut time, mut id) = (json.get("timestamp").time(), None);
        let signals = match event {
            "BeforeAgent" => match log::entry_for(json) {
                Some(typed) => {
                    // A hook that sends the same words round again finds the same entry.
                    (time, id) = (Some(typed.time), Some(typed.id));
                    Signal::turn(&json.get("prompt").text().unwrap_or_default())
                }
                None => vec![Signal::Untyped],
            },
            "AfterAgent" => vec![WORK],
            "AfterTool" => of_a_result(json),
            "Notification" if json.get("notification_type").is("ToolPermission") => {
                vec![Signal::Asks(None)]
            }
            _ => return Some(Payload::default()),
        };
        let record = TranscriptEntry::new(Some(time?), id, signals);
        let record = Some(record.then((event == "AfterAgent").then_some(Doing::Waiting)));
        Some(Payload { session: Some(session), record, ..Payload::usual(json) })
    }
}

fn of_a_result(json: Json) -> Vec<Signal> {
    let (input, response) = (json.get("tool_input"), json.get("tool_response"));
    let told = response.get("llmContent").text().unwrap_or_default();
    let mut has_failed = response.get("error").exists();
    let what = match json.get("tool_name").name() {
        "run_shell_command" => {
            // Gemini's own lines come last, so the same words in the output decide nothing.
            let mut below = told
                .lines()
                .rev()
                .skip_while(|it| FOOTERS.iter().any(|footer| it.starts_with(footer)));
            has_failed |= below
                .next()
                .is_some_and(|it| it.starts_with("Exit Code: ") && it != "Exit Code: 0");
            if told.lines().take(2).any(|it| it.starts_with("Command was cancelled by user")) {
                return Signal::interruption();
            }
            Signal::ran(input.get("command"))
        }
        "write_file" | "replace" => Some(Signal::edited(input.get("file_path"), json.get("cwd"))),
        _ => None,
    };
    Call { what, has_failed }.signals()
}
