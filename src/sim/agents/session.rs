//! One simulated session: its file, its clock and the ids that it hands out.

use std::path::{Path, PathBuf};

use chrono::SecondsFormat;
use serde_json::{Value, json};

use crate::sim::client::Client;
use crate::time::{Stamp, UnixTime};

pub const MODEL: &str = "simulated";

/// What an agent does: it writes a line to its file, or calls a hook with a payload.
pub enum Output {
    Line(Value),
    Hook(Value),
}

pub struct Session {
    pub client: Client,
    pub id: String,
    /// It appears with its first line, as a real one does.
    pub file: PathBuf,
    pub project: PathBuf,
    pub now: UnixTime,
    /// Makes each record's id, and its milliseconds.
    pub(super) serial: u64,
}

impl Session {
    pub fn open(client: Client, home: &Path, number: u64) -> Self {
        let id = format!("{number:08x}");
        let file = home.join(match client {
            Client::Claude => format!(".claude/projects/project/{}.jsonl", uuid(&id, 0)),
            Client::Codex => format!(".codex/sessions/2026/01/01/rollout-{id}.jsonl"),
            Client::Gemini => format!(".gemini/tmp/{id}/logs.json"),
            Client::Copilot => format!(".copilot/session-state/{id}/events.jsonl"),
            Client::Opencode | Client::Pi => String::new(),
        });
        Self { client, id, file, project: home.join("project"), now: 0, serial: 0 }
    }

    /// Codex and Gemini have no status line, so the frame is one that knows nothing of them.
    pub fn status_payload(&self) -> Value {
        let project = self.project.to_string_lossy();
        match self.client {
            Client::Claude => json!({
                "session_id": uuid(&self.id, 0),
                "transcript_path": self.file.to_string_lossy(),
                "cwd": project,
                "model": {"id": MODEL, "display_name": MODEL},
                "workspace": {"current_dir": project, "project_dir": project},
            }),
            Client::Copilot => {
                json!({"transcript_path": self.file.parent(), "cwd": project, "allow_all_enabled": false})
            }
            Client::Opencode | Client::Pi => {
                json!({"agent": self.client.name(), "session": self.id, "cwd": project})
            }
            Client::Codex | Client::Gemini => json!({}),
        }
    }

    pub fn next_id(&mut self) -> String {
        self.serial += 1;
        format!("{}-{}", self.id, self.serial)
    }

    pub fn timestamp(&mut self) -> String {
        self.serial += 1;
        let time = Stamp { unix: self.now, utc_offset: 0 }.to_datetime();
        (time + chrono::TimeDelta::milliseconds(self.serial as i64 % 1000))
            .to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    /// An event as canary's own plugin scripts pass it on, `late` seconds into the current second.
    pub fn piped(&mut self, event: &str, late: f64, payload: Value) -> Output {
        self.serial += 1;
        let at = self.now as f64 + late + (self.serial % 400) as f64 / 1000.0;
        Output::Hook(json!({"event": event, "at": at, "payload": payload}))
    }
}

/// Claude Code's id for an entry of a session. That of entry 0 is the session's own.
pub fn uuid(session: &str, entry: u64) -> String {
    format!("{session}-0000-4000-8000-{entry:012x}")
}

pub fn with(mut entry: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().into_iter().flatten() {
        entry[name] = value.clone();
    }
    entry
}
