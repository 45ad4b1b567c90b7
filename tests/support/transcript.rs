//! Transcript lines. An entry's `id` is its uuid, so two calls with the same id make a repeat.

use serde_json::{Value, json};

pub fn entry(time: i64, id: &str, kind: &str, content: Value) -> String {
    let timestamp = chrono::DateTime::from_timestamp(time, 0).unwrap().to_rfc3339();
    let message = json!({"role": kind, "content": content});
    format!("{}\n", json!({"type": kind, "uuid": id, "timestamp": timestamp, "message": message}))
}

pub fn turn(time: i64, id: &str) -> String {
    entry(time, id, "user", json!("a secret prompt"))
}

pub fn answer(time: i64, id: &str, text: &str) -> String {
    entry(time, id, "assistant", json!([{"type": "text", "text": text}]))
}

pub fn call(time: i64, id: &str, tool: &str, input: Value) -> String {
    entry(time, id, "assistant", json!([{"type": "tool_use", "name": tool, "input": input}]))
}

pub fn bash(time: i64, id: &str, command: &str) -> String {
    call(time, id, "Bash", json!({"command": command}))
}

pub fn failure(time: i64, id: &str) -> String {
    entry(
        time,
        id,
        "user",
        json!([{"type": "tool_result", "content": "Exit code 1", "is_error": true}]),
    )
}
