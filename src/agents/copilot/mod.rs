//! Copilot CLI. What its hooks report is misleading, so the status line reads the
//! session's `events.jsonl`.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::transcript_entry::{Call, Parsed, Signal, TOUCH, TranscriptEntry, WORK};
use super::{Agent, Conflict, Doing, Integration, Json, ParserState, Payload, Transcripts};
use crate::os::{World, jsonc};

pub struct Copilot;

impl Agent for Copilot {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn folder(&self, world: &World) -> PathBuf {
        world.folder("COPILOT_HOME", ".copilot")
    }

    fn integrations(&self, folder: &Path) -> Vec<Integration> {
        vec![Integration::StatusLine { file: folder.join("settings.json"), takes_comments: true }]
    }

    fn conflicts(&self, world: &World) -> Vec<Conflict> {
        let path = self.folder(world).join("settings.json");
        let is_hidden = jsonc::read(&path)["footer"]["showCustom"] == false;
        Vec::from_iter(is_hidden.then(|| Conflict::switched_off_by("footer.showCustom", &path)))
    }

    fn payload(&self, json: Json, _: &World) -> Option<Payload> {
        let transcript =
            json.get("transcript_path").path().map(|folder| folder.join("events.jsonl"));
        // Copilot does not set COLUMNS, but a status line can still ask the terminal for its width.
        let size =
            File::open("/dev/tty").ok().and_then(|tty| rustix::termios::tcgetwinsize(tty).ok());
        Some(Payload {
            transcript,
            columns: size.map(|size| size.ws_col.into()),
            ..Payload::usual(json)
        })
    }

    fn recognises(&self, json: Json) -> bool {
        let is_a_folder =
            |path: PathBuf| path.extension().is_none() && path.join("events.jsonl").exists();
        json.get("data").is_an_object()
            || json.get("allow_all_enabled").exists()
            || json.get("transcript_path").path().is_some_and(is_a_folder)
    }

    fn transcripts(&self) -> Option<Transcripts> {
        let keywords = &[
            "\"tool.",
            "\"assistant.",
            "\"user.",
            "\"permission.",
            "\"human_",
            "\"abort",
            "\"session.",
        ];
        Some(Transcripts {
            place: ("session-state", 2),
            is_in_time_order: true,
            keywords,
            parse_entry,
        })
    }
}

fn parse_entry(line: Json, _: &mut ParserState) -> Parsed {
    let kind = line.get("type").name();
    let data = line.get("data");
    let is_automatic = data.get("source").exists() || data.get("isAutopilotContinuation").is_true();
    let signals = match kind {
        _ if line.get("agentId").exists() => return Parsed::Irrelevant,
        "user.message" if !is_automatic => {
            Signal::turn(&data.get("content").text().unwrap_or_default())
        }
        "session.start" | "session.resume" => vec![Signal::RunBegan],
        "session.shutdown" => vec![Signal::RunEnded],
        "tool.user_requested" => Signal::turn(""),
        "permission.completed" if data.get("result.feedback").exists() => Signal::turn(""),
        "permission.completed" if data.get("decisionSource").is("human_response") => vec![TOUCH],
        "human_response.recorded" => vec![TOUCH],
        "abort" if data.get("reason").starts_with("user_") => Signal::interruption(),
        "tool.execution_start" => Vec::from_iter(call(data)),
        "tool.execution_complete" if !data.get("isUserRequested").is_true() => {
            let status = data.get("shellExecution.exitCode").number::<i64>().unwrap_or(0);
            let has_failed = status != 0 || data.get("error.code").is("failure");
            let action =
                if has_failed { None } else { Signal::shown_in(data.get("result.content")) };
            Call { action, has_failed }.signals()
        }
        "assistant.message" => vec![WORK],
        "session.compaction_complete" => vec![Signal::Compaction],
        _ => Vec::new(),
    };
    let is_an_ending =
        kind == "assistant.message" && data.get("toolRequests").items().next().is_none();
    let stop = (is_an_ending || kind == "permission.requested").then_some(Doing::Waiting);
    let entry = TranscriptEntry::new(line.get("timestamp").time(), line.get("id").hash(), signals);
    Parsed::Entry(entry.with_stop(stop))
}

fn call(data: Json) -> Option<Signal> {
    match data.get("toolName").name() {
        "bash" => Signal::ran(data.get("arguments.command")),
        "create" | "edit" | "apply_patch" => {
            Some(Signal::edited(data.get("arguments.path"), Json::default()))
        }
        _ => None,
    }
}
