//! What canary's extension passes on from pi.

use serde_json::{Value, json};

use super::call::{Call, Ending};
use super::session::{Output, Session};
use super::twin::{Quirks, Refusal, Twin};
use super::verb::SessionVerb;

pub const TWIN: Twin = Twin {
    name: "pi",
    file: None,
    play,
    status_payload: Session::plugin_status_payload,
    quirks: Quirks {
        has_transcript: false,
        clear_is_turn: false,
        nudge_looks_scripted: false,
        asks_permission: false,
        tells_of_interrupt: true,
        tells_of_call_before_running: false,
        tells_of_failed_edit: true,
        refusal: Refusal::AsInterrupt,
    },
};

fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
    let answer = ("turn_end", json!({"outcome": "completed"}));
    let source = if matches!(verb, SessionVerb::Nudge(_)) { "extension" } else { "interactive" };
    let events = match verb {
        SessionVerb::Ask(text) | SessionVerb::Nudge(text) => vec![
            ("input", json!({"text": text, "source": source})),
            answer,
            ("agent_end", json!({})),
        ],
        SessionVerb::Answer => vec![answer],
        SessionVerb::Tool(call) => {
            vec![("tool_result", result(session.next_id(), call))]
        }
        SessionVerb::Interrupt => vec![("turn_end", json!({"outcome": "aborted"}))],
        SessionVerb::Compact => vec![("session_compact", json!({}))],
        _ => Vec::new(),
    };
    events.into_iter().map(|(event, fields)| pipe(session, event, fields)).collect()
}

fn pipe(session: &mut Session, event: &str, mut fields: Value) -> Output {
    fields["ctx"] = json!({"mode": "tui", "cwd": session.project, "session": session.id});
    session.piped(event, 0.0, fields)
}

/// pi asks no permission, so the nearest thing to a refusal is to abort the call.
fn result(id: String, call: &Call) -> Value {
    let (tool, input) = call.as_tool(["bash", "edit", "read"], "path");
    let is_aborted = call.ending == Ending::Refused;
    let content =
        json!([{"type": "text", "text": if is_aborted { "Command aborted" } else { "ok" }}]);
    json!({"toolName": tool, "toolCallId": id, "input": input, "content": content, "isError": is_aborted || call.fails()})
}
