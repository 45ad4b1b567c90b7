//! What canary's plugin passes on from opencode.

use serde_json::{Value, json};

use super::call::{Call, Ending};
use super::session::{Output, Session, with};
use super::twin::{Quirks, Refusal, Twin};
use super::verb::SessionVerb;

pub const TWIN: Twin = Twin {
    name: "opencode",
    file: None,
    play,
    status_payload: Session::plugin_status_payload,
    quirks: Quirks {
        has_transcript: false,
        clear_is_turn: false,
        nudge_looks_scripted: true,
        asks_permission: true,
        tells_of_interrupt: true,
        tells_of_call_before_running: false,
        tells_of_failed_edit: true,
        refusal: Refusal::AsResult,
    },
};

fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
    let events = match verb {
        SessionVerb::Ask(text) | SessionVerb::Nudge(text) => {
            let is_nudge = matches!(verb, SessionVerb::Nudge(_));
            let part = json!({"type": "text", "text": text, "synthetic": is_nudge});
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
    events.into_iter().map(|(event, fields)| pipe(session, event, fields)).collect()
}

fn pipe(session: &mut Session, event: &str, fields: Value) -> Output {
    let fields = with(fields, json!({"sessionID": session.id, "directory": session.project}));
    let late = if event == "permission.replied" { 0.6 } else { 0.0 };
    session.piped(event, late, fields)
}

fn tool_call(id: String, call: &Call) -> Vec<(&'static str, Value)> {
    let (tool, input) = call.as_tool(["bash", "edit", "read"], "filePath");
    let state = match call.ending {
        Ending::Refused => json!({"status": "error", "error": "The user rejected permission."}),
        Ending::Fails if !call.is_command() => {
            json!({"status": "error", "error": "File not found"})
        }
        _ => json!({"status": "completed", "metadata": {"exit": u8::from(call.fails())}}),
    };
    let part = json!({"type": "tool", "tool": tool, "callID": id, "state": with(state, json!({"input": input}))});
    let mut events = Vec::new();
    if call.is_asked_for() {
        events.push(("permission.asked", json!({})));
        events.push(("permission.replied", json!({})));
    }
    events.push(("message.part.updated", json!({"part": part})));
    events
}
