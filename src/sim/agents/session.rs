//! One simulated session: its file, its clock and the ids that it hands out.

use std::path::{Path, PathBuf};

use chrono::SecondsFormat;
use serde_json::{Value, json};

use super::twin::Twin;
use super::verb::SessionVerb;
use crate::time::{Stamp, UnixTime};

pub const MODEL: &str = "simulated";

/// What an agent does: it writes a line to its file, or calls a hook with a payload.
pub enum Output {
    Line(Value),
    Hook(Value),
}

pub struct Session {
    pub twin: &'static Twin,
    pub id: String,
    /// The file appears with its first line, as a real one does.
    pub file: PathBuf,
    pub project: PathBuf,
    pub(super) now: UnixTime,
    /// Makes each record's id, and its milliseconds.
    pub(super) serial: u64,
}

impl Session {
    pub fn open(twin: &'static Twin, home: &Path, number: u64) -> Self {
        let id = format!("{number:08x}");
        let file = home.join(twin.file.map(|file| file(&id)).unwrap_or_default());
        Self { twin, id, file, project: home.join("project"), now: 0, serial: 0 }
    }

    /// Gives what the agent writes and sends when this happens in the session.
    pub fn play(&mut self, verb: &SessionVerb, now: UnixTime) -> Vec<Output> {
        self.now = now;
        (self.twin.play)(self, verb)
    }

    /// Gives what `canary statusline` is sent for this session.
    pub fn status_payload(&self) -> Value {
        (self.twin.status_payload)(self)
    }

    /// Gives the payload that canary's own plugin scripts send.
    pub(super) fn plugin_status_payload(&self) -> Value {
        json!({"agent": self.twin.name, "session": self.id, "cwd": self.project.to_string_lossy()})
    }

    /// Gives the payload for an agent with no status line, so the frame knows nothing of the session.
    pub(super) fn no_status_payload(&self) -> Value {
        json!({})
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

    /// Makes an event as canary's plugin scripts pass it on, `late` seconds into the current second.
    pub fn piped(&mut self, event: &str, late: f64, payload: Value) -> Output {
        self.serial += 1;
        let at = self.now as f64 + late + (self.serial % 400) as f64 / 1000.0;
        Output::Hook(json!({"event": event, "at": at, "payload": payload}))
    }
}

/// Makes Claude Code's id for an entry of a session. That of entry 0 is the session's own.
pub fn uuid(session: &str, entry: u64) -> String {
    format!("{session}-0000-4000-8000-{entry:012x}")
}

/// Adds the fields of one JSON object to another.
pub fn with(mut entry: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().into_iter().flatten() {
        entry[name] = value.clone();
    }
    entry
}
