//! Transcripts, from their lines to their events. Claude Code's stand for any agent's.

mod activity;
mod reader;
mod registry;
mod session_state;
mod trigger_stats;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::claude::{ClaudeCode, TRANSCRIPTS};
use super::{HookCall, Payload};
use crate::time::{Stamp, UnixTime};

const NOW: UnixTime = 1_773_046_800;

/// `id` is the uuid, so two entries with the same one make a repeat.
fn entry(time: UnixTime, id: &str, kind: &str, content: Value) -> Value {
    let timestamp = Stamp { unix: time, utc_offset: 0 };
    json!({"type": kind, "uuid": id, "timestamp": timestamp, "message": {"content": content}})
}

fn with(mut entry: Value, field: &str, value: impl Into<Value>) -> Value {
    entry[field] = value.into();
    entry
}

fn prompt(time: UnixTime, id: &str, text: &str) -> Value {
    entry(time, id, "user", json!(text))
}

fn answer(time: UnixTime, id: &str) -> Value {
    entry(time, id, "assistant", json!("done"))
}

fn call(time: UnixTime, id: &str, tool: &str, input: Value) -> Value {
    entry(time, id, "assistant", json!([{"type": "tool_use", "name": tool, "input": input}]))
}

fn bash(time: UnixTime, id: &str, command: &str) -> Value {
    call(time, id, "Bash", json!({"command": command}))
}

fn edit(time: UnixTime, id: &str, path: &str) -> Value {
    call(time, id, "Edit", json!({"file_path": path}))
}

fn result(time: UnixTime, id: &str, text: &str, is_error: bool) -> Value {
    entry(time, id, "user", json!([{"type": "tool_result", "content": text, "is_error": is_error}]))
}

fn system(time: UnixTime, id: &str, subtype: &str) -> Value {
    with(entry(time, id, "system", Value::Null), "subtype", subtype)
}

fn lines(entries: &[Value]) -> String {
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

fn file_of(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

fn naming(transcript: &std::path::Path) -> Payload {
    Payload { transcript: Some(transcript.into()), ..Payload::default() }
}
