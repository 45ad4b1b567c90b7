//! Writes a session's transcript and payload in the shapes that Claude Code 2.1 uses.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use chrono::SecondsFormat;
use serde_json::{Value, json};

use super::append::append;
use super::scenario::{Ending, SessionVerb};
use crate::time::{Stamp, UnixTime};

const MODEL: &str = "simulated";

pub struct Transcript {
    path: PathBuf,
    project: PathBuf,
    number: u64,
    entries: u64,
}

impl Transcript {
    /// The file itself appears with the first entry, as the real one does.
    pub fn create(home: &Path, number: u64) -> io::Result<Self> {
        let session = uuid(number, 0);
        let path = home.join(format!(".claude/projects/project/{session}.jsonl"));
        let transcript = Self { path, project: home.join("project"), number, entries: 0 };
        let project = transcript.project.to_string_lossy();
        let payload = json!({
            "session_id": session,
            "transcript_path": transcript.path.to_string_lossy(),
            "cwd": project,
            "model": {"id": MODEL, "display_name": MODEL},
            "workspace": {"current_dir": project, "project_dir": project},
        });
        append(&transcript.payload_file(), payload.to_string().as_bytes())?;
        Ok(transcript)
    }

    pub fn payload_file(&self) -> PathBuf {
        self.path.with_extension("payload")
    }

    pub fn copy_entries_of(&mut self, other: &Self) -> io::Result<()> {
        append(&self.path, &fs::read(&other.path).unwrap_or_default())
    }

    pub fn write(&mut self, verb: &SessionVerb, now: UnixTime) -> io::Result<()> {
        let entries = match verb {
            SessionVerb::Nothing => return Ok(()),
            SessionVerb::Resume => {
                return append(&self.path, &fs::read(&self.path).unwrap_or_default());
            }
            SessionVerb::Replace => {
                let old = fs::read(&self.path).unwrap_or_default();
                let _ = fs::remove_file(&self.path);
                return append(&self.path, &[b"{\"type\":\"mode\"}\n", &old[..]].concat());
            }
            SessionVerb::Ask(prompt) => vec![typed(prompt), answer()],
            SessionVerb::Nudge(prompt) => {
                let sender = json!({"origin": {"kind": "channel"}, "turnOrigin": "scheduled"});
                vec![with(user(json!(prompt)), sender), answer()]
            }
            SessionVerb::Answer => vec![answer()],
            SessionVerb::Tool { name, ending, argument } => self.tool(name, *ending, argument),
            SessionVerb::Interrupt => vec![user(text_block("[Request interrupted by user]"))],
            SessionVerb::Compact => vec![
                json!({"type": "system", "subtype": "compact_boundary"}),
                with(user(json!("The story so far.")), json!({"isCompactSummary": true})),
            ],
            SessionVerb::Clear => vec![
                with(
                    user(json!("<local-command-caveat></local-command-caveat>")),
                    json!({"isMeta": true}),
                ),
                user(json!("<command-name>/clear</command-name>")),
            ],
        };
        let lines: String = entries.into_iter().map(|entry| self.line(entry, now)).collect();
        append(&self.path, lines.as_bytes())
    }

    /// Takes the end off the last line, and gives it back for `put_back`.
    pub fn cut(&self) -> io::Result<Vec<u8>> {
        let mut bytes = fs::read(&self.path).unwrap_or_default();
        let end = bytes.split_off(bytes.len().saturating_sub(25));
        fs::write(&self.path, bytes).map(|()| end)
    }

    pub fn put_back(&self, end: &[u8]) -> io::Result<()> {
        append(&self.path, end)
    }

    fn tool(&self, name: &str, ending: Ending, argument: &str) -> Vec<Value> {
        let id = format!("toolu_{}_{}", self.number, self.entries);
        let input = match name {
            "Bash" => json!({"command": argument}),
            _ => json!({"file_path": self.project.join(argument).to_string_lossy()}),
        };
        let (content, is_error, decided_by) = match ending {
            Ending::Succeeds => ("ok", false, "config"),
            Ending::Approved => ("ok", false, "user_temporary"),
            Ending::Fails => ("Exit code 1", true, "config"),
            Ending::Refused => ("The user doesn't want to proceed.", true, "user_reject"),
        };
        let result = json!([{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error}]);
        vec![
            assistant(json!([{"type": "tool_use", "id": id, "name": name, "input": input}])),
            with(user(result), json!({"permissionDecision": {"source": decided_by}})),
        ]
    }

    fn line(&mut self, entry: Value, now: UnixTime) -> String {
        self.entries += 1;
        let time = Stamp { unix: now, utc_offset: 0 }.to_datetime();
        let envelope = json!({
            "parentUuid": uuid(self.number, self.entries - 1),
            "uuid": uuid(self.number, self.entries),
            "sessionId": uuid(self.number, 0),
            "isSidechain": false,
            "timestamp": time.to_rfc3339_opts(SecondsFormat::Millis, true),
            "cwd": self.project.to_string_lossy(),
        });
        format!("{}\n", with(entry, envelope))
    }
}

fn uuid(transcript: u64, entry: u64) -> String {
    format!("{transcript:08x}-0000-4000-8000-{entry:012x}")
}

fn typed(prompt: &str) -> Value {
    with(user(json!(prompt)), json!({"origin": {"kind": "human"}, "promptSource": "typed"}))
}

fn answer() -> Value {
    assistant(text_block("Done."))
}

fn user(content: Value) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content}})
}

fn assistant(content: Value) -> Value {
    json!({"type": "assistant", "message": {"role": "assistant", "model": MODEL, "content": content}})
}

fn text_block(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}

pub fn with(mut entry: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().into_iter().flatten() {
        entry[name] = value.clone();
    }
    entry
}
