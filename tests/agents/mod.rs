//! The agents other than Claude Code. The scenarios hold their ordinary days; these are the edges.

mod aviary;
mod codex;
mod conflicts;
mod copies;
mod doctor;
mod events;
mod histories;
mod one_reader;
mod scripts;
mod typed;
mod wiring;

use serde_json::{Value, json};

use crate::support::Home;

const NAMES: [&str; 5] = ["codex", "gemini", "copilot", "opencode", "pi"];

fn stamp(time: i64) -> String {
    chrono::DateTime::from_timestamp(time, 0).unwrap().to_rfc3339()
}

#[track_caller]
fn hook(home: &Home, agent: &str, payload: Value) {
    assert_eq!(home.feed(&["hook", agent], payload.to_string()), "");
}

/// The kinds of the journal's events, less the work.
fn kinds(home: &Home) -> String {
    let journal = home.journal();
    let kinds = journal.lines().map(|line| line.split(' ').nth(2).unwrap());
    kinds.filter(|&kind| kind != "work").collect::<Vec<_>>().join(" ")
}

fn rollout_line(time: i64, kind: &str, payload: Value) -> String {
    format!("{}\n", json!({"timestamp": stamp(time), "type": kind, "payload": payload}))
}

fn item(time: i64, id: &str, mut item: Value) -> String {
    item["id"] = id.into();
    rollout_line(time, "event_msg", json!({"type": "item_completed", "item": item}))
}

fn codex_turn(time: i64, id: &str) -> String {
    item(time, id, json!({"type": "UserMessage", "content": [{"text": "a secret prompt"}]}))
}

/// The session's id also names its file.
fn codex_hook(home: &Home, session: &str, event: &str) {
    let payload = json!({"session_id": session, "transcript_path": home.path(session), "hook_event_name": event, "cwd": home.path("work"), "model": "example"});
    hook(home, "codex", payload);
}

/// As the scripts send it.
fn piped(at: f64, event: &str, payload: Value) -> Value {
    json!({"event": event, "at": at, "payload": payload})
}
