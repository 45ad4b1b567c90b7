//! The bird as a provider of Codex's footer. Its one tool is for the app, and hidden from the model.

use serde_json::{Value, json};

use super::Draw;

const URI: &str = "ui://canary/bird";

pub fn list() -> Value {
    let entry = json!({"entrypoints": [{"type": "statusline", "resourceUri": URI}]});
    let meta = json!({"openai/ui": entry, "ui": {"visibility": ["app"]}});
    json!({"tools": [{"name": "bird", "inputSchema": {"type": "object"}, "_meta": meta}]})
}

pub fn read(params: &Value, draw: Draw) -> Value {
    let thread = &params["_meta"]["com.openai/codex-statusline-state"]["thread"];
    let payload = json!({"session_id": thread["id"].as_str().unwrap_or_default(), "cwd": thread["workspace"]["cwd"]});
    // The footer has three rows.
    let rows: Vec<Value> = draw(&payload.to_string()).lines().take(3).map(text_node).collect();
    let tree = json!({"type": "col", "props": {"gap": 0}, "children": rows});
    json!({"contents": [{"uri": URI, "mimeType": "application/json", "text": tree.to_string()}]})
}

fn text_node(row: &str) -> Value {
    json!({"type": "text", "props": {"preserveWhitespace": true}, "children": [row.trim_start()]})
}
