//! Sessions in the agents other than Claude Code, in the shapes that each really writes and sends.

mod codex;
mod copilot;
mod gemini;
mod opencode;
mod pi;

use std::io;
use std::path::{Path, PathBuf};

use chrono::SecondsFormat;
use serde_json::{Value, json};

use super::append::append;
use super::scenario::{Ending, SessionVerb};
use crate::time::{Stamp, UnixTime};

#[derive(Clone, Copy, Debug)]
pub struct Client {
    pub name: &'static str,
    play: fn(&mut Session, &SessionVerb) -> Vec<Output>,
    /// The file that it keeps, below the home.
    file: &'static str,
}

pub const CLIENTS: [Client; 5] = [
    Client {
        name: "codex",
        play: codex::play,
        file: ".codex/sessions/2026/01/01/rollout-ID.jsonl",
    },
    Client { name: "gemini", play: gemini::play, file: ".gemini/tmp/ID/logs.json" },
    Client { name: "copilot", play: copilot::play, file: ".copilot/session-state/ID/events.jsonl" },
    Client { name: "opencode", play: opencode::play, file: "" },
    Client { name: "pi", play: pi::play, file: "" },
];

pub enum Output {
    Line(Value),
    Hook(Value),
}

pub struct Session {
    pub client: Client,
    id: String,
    file: PathBuf,
    project: PathBuf,
    now: UnixTime,
    /// Makes each record's id, and its milliseconds.
    serial: u64,
}

/// A tool call, in terms that fit any agent.
struct Call<'a> {
    is_a_command: bool,
    is_an_edit: bool,
    argument: &'a str,
    ending: Ending,
}

impl Session {
    pub fn open(client: Client, home: &Path, number: u64) -> Self {
        let id = format!("{number:08x}");
        let file = home.join(client.file.replace("ID", &id));
        Self { client, id, file, project: home.join("project"), now: 0, serial: 0 }
    }

    pub fn play(&mut self, verb: &SessionVerb, now: UnixTime) -> Vec<Output> {
        self.now = now;
        (self.client.play)(self, verb)
    }

    pub fn write(&self, line: &Value) -> io::Result<()> {
        append(&self.file, format!("{line}\n").as_bytes())
    }

    /// Codex and Gemini have no status line, so the frame is one that knows nothing of them.
    pub fn status_payload(&self) -> Value {
        match self.client.name {
            "copilot" => {
                json!({"transcript_path": self.file.parent(), "cwd": self.project, "allow_all_enabled": false})
            }
            "opencode" | "pi" => {
                json!({"agent": self.client.name, "session": self.id, "cwd": self.project})
            }
            _ => json!({}),
        }
    }

    fn next_id(&mut self) -> String {
        self.serial += 1;
        format!("{}-{}", self.id, self.serial)
    }

    fn timestamp(&mut self) -> String {
        self.serial += 1;
        let time = Stamp { unix: self.now, utc_offset: 0 }.to_datetime();
        (time + chrono::TimeDelta::milliseconds(self.serial as i64 % 1000))
            .to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    /// As canary's own scripts pass an event on, `late` seconds into the second.
    fn piped(&mut self, event: &str, late: f64, payload: Value) -> Output {
        self.serial += 1;
        let at = self.now as f64 + late + (self.serial % 400) as f64 / 1000.0;
        Output::Hook(json!({"event": event, "at": at, "payload": payload}))
    }
}

impl<'a> Call<'a> {
    fn of(name: &str, ending: Ending, argument: &'a str) -> Self {
        Self {
            is_a_command: name == "Bash",
            is_an_edit: name.ends_with("Edit") || name == "Write",
            argument,
            ending,
        }
    }

    /// The agent's own name for the tool, and its input.
    fn as_tool(
        &self,
        [shell, edit, read]: [&'static str; 3],
        path_key: &str,
    ) -> (&'static str, Value) {
        match self.is_a_command {
            true => (shell, json!({"command": self.argument})),
            false => (if self.is_an_edit { edit } else { read }, json!({path_key: self.argument})),
        }
    }

    fn fails(&self) -> bool {
        self.ending == Ending::Fails
    }

    fn is_asked_for(&self) -> bool {
        matches!(self.ending, Ending::Approved | Ending::Refused)
    }
}
