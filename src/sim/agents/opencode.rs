//! What canary's plugin passes on from opencode.

use serde_json::{Value, json};

use super::session::{Output, Session, with};
use crate::sim::call::{Call, Ending};
use crate::sim::scenario::SessionVerb;

pub fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
    let events = match verb {
        SessionVerb::Ask(text) | SessionVerb::Nudge(text) => {
            let is_a_nudge = matches!(verb, SessionVerb::Nudge(_));
            let part = json!({"type": "text", "text": text, "synthetic": is_a_nudge});
            let output = json!({"message": {"id": session.next_id()}, "parts": [part]});
            vec![
                ("chat.message", json!({"input": {"sessionID": session.id}, "output": output})),
                ("session.idle", json!({})),
            ]
        }
        SessionVerb::Answer => vec![("session.idle", json!({}))],
        SessionVerb::Tool(call) => tool_call(session.next_id(), call),
        SessionVerb::Interrupt => {
            vec![("session.error", json!({"error": {"name": "MessageAbortedError"}}))]
        }
        SessionVerb::Compact => vec![("session.compacted", json!({}))],
        _ => Vec::new(),
    };
    let pipe = |(event, fields): (&str, Value)| {
        let fields = with(fields, json!({"sessionID": session.id, "directory": session.project}));
        session.piped(event, if event == "permission.replied" { 0.6 } else { 0.0 }, fields)
    };
    events.into_iter().map(pipe).collect()
}

fn tool_call(id: String, call: &Call) -> Vec<(&'static str, Value)> {
    let (tool, input) = call.as_tool(["bash", "edit", "read"], "filePath");
    let state = match call.ending {
        Ending::Refused => json!({"status": "error", "error": "The user rejected permission."}),
        Ending::Fails if !call.is_a_command() => {
            json!({"status": "error", "error": "File not found"})
        }
        _ => json!({"status": "completed", "metadata": {"exit": u8::from(call.fails())}}),
    };
    let part = json!({"type": "tool", "tool": tool, "callID": id, "state": with(state, json!({"input": input}))});
    let request =
        if call.is_asked_for() { &["permission.asked", "permission.replied"][..] } else { &[] };
    let request = request.iter().map(|&event| (event, json!({})));
    request.chain([("message.part.updated", json!({"part": part}))]).collect()
}
