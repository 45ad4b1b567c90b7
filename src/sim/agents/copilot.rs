//! What Copilot writes to its file of events.

use serde_json::{Value, json};

use super::call::{Call, Ending};
use super::session::{Output, Session};
use super::twin::{Quirks, Refusal, Twin};
use super::verb::SessionVerb;

pub const TWIN: Twin = Twin {
    name: "copilot",
    file: Some(file),
    play,
    status_payload,
    quirks: Quirks {
        has_transcript: true,
        clear_is_turn: false,
        nudge_looks_scripted: false,
        asks_permission: true,
        tells_of_interrupt: true,
        tells_of_call_before_running: true,
        tells_of_failed_edit: true,
        refusal: Refusal::AsResult,
    },
};

fn file(id: &str) -> String {
    format!(".copilot/session-state/{id}/events.jsonl")
}

fn status_payload(session: &Session) -> Value {
    let project = session.project.to_string_lossy();
    json!({"transcript_path": session.file.parent(), "cwd": project, "allow_all_enabled": false})
}

fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
    let lines = match verb {
        SessionVerb::Ask(text) => {
            vec![("user.message", json!({"content": text})), ("assistant.message", json!({}))]
        }
        SessionVerb::Nudge(text) => vec![
            ("user.message", json!({"content": text, "source": "schedule-1"})),
            ("assistant.message", json!({})),
        ],
        SessionVerb::Answer => vec![("assistant.message", json!({}))],
        SessionVerb::Tool(call) => tool_call(call),
        SessionVerb::Interrupt => vec![("abort", json!({"reason": "user_initiated"}))],
        SessionVerb::Compact => vec![("session.compaction_complete", json!({}))],
        _ => Vec::new(),
    };
    lines.into_iter().map(|(kind, data)| line(session, kind, data)).collect()
}

fn line(session: &mut Session, kind: &str, data: Value) -> Output {
    let id = session.next_id();
    Output::Line(json!({"type": kind, "data": data, "id": id, "timestamp": session.timestamp()}))
}

fn tool_call(call: &Call) -> Vec<(&'static str, Value)> {
    let (tool, arguments) = call.as_tool(["bash", "edit", "view"], "path");
    let result = match call.ending {
        Ending::Refused => json!({"success": false, "error": {"code": "denied"}}),
        Ending::Fails if !call.is_command() => {
            json!({"success": false, "error": {"code": "failure"}})
        }
        _ => json!({"success": true, "shellExecution": {"exitCode": u8::from(call.fails())}}),
    };
    let mut lines =
        vec![("tool.execution_start", json!({"toolName": tool, "arguments": arguments}))];
    if call.is_asked_for() {
        lines.push(("permission.requested", json!({})));
        lines.push(("permission.completed", json!({"decisionSource": "human_response"})));
    }
    lines.push(("tool.execution_complete", result));
    lines
}
