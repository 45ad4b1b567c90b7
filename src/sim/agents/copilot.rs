//! What Copilot writes to its file of events.

use serde_json::{Value, json};

use super::session::{Output, Session};
use crate::sim::call::{Call, Ending};
use crate::sim::scenario::SessionVerb;

pub fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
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
    let line = |(kind, data)| {
        Output::Line(
            json!({"type": kind, "data": data, "id": session.next_id(), "timestamp": session.timestamp()}),
        )
    };
    lines.into_iter().map(line).collect()
}

fn tool_call(call: &Call) -> Vec<(&'static str, Value)> {
    let (tool, arguments) = call.as_tool(["bash", "edit", "view"], "path");
    let result = match call.ending {
        Ending::Refused => json!({"success": false, "error": {"code": "denied"}}),
        Ending::Fails if !call.is_a_command() => {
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
