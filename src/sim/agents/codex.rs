//! What Codex writes to its rollout file and sends to its hooks.

use serde_json::{Value, json};

use super::call::{Call, Ending};
use super::session::{Output, Session};
use super::twin::{Quirks, Refusal, Twin};
use super::verb::SessionVerb;

pub const TWIN: Twin = Twin {
    name: "codex",
    file: Some(file),
    play,
    status_payload: Session::no_status_payload,
    quirks: Quirks {
        has_transcript: true,
        clear_is_turn: false,
        nudge_looks_scripted: true,
        asks_permission: true,
        tells_of_interrupt: true,
        tells_of_call_before_running: false,
        tells_of_failed_edit: false,
        refusal: Refusal::AsInterrupt,
    },
};

fn file(id: &str) -> String {
    format!(".codex/sessions/2026/01/01/rollout-{id}.jsonl")
}

fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
    match verb {
        SessionVerb::Ask(text) => turn(session, "user", text),
        SessionVerb::Nudge(text) => turn(session, "automation_heartbeat_scheduled", text),
        SessionVerb::Answer => {
            vec![item(session, json!({"type": "AgentMessage"})), hook(session, "Stop")]
        }
        SessionVerb::Tool(call) => tool_call(session, call),
        SessionVerb::Interrupt => {
            let aborted = json!({"type": "turn_aborted", "turn_id": session.next_id()});
            vec![line(session, "event_msg", aborted), hook(session, "Interrupt")]
        }
        SessionVerb::Compact => vec![line(session, "compacted", json!({})), hook(session, "Stop")],
        _ => Vec::new(),
    }
}

fn turn(session: &mut Session, trigger: &str, text: &str) -> Vec<Output> {
    let started = json!({"type": "task_started", "turn_attribution": {"turn_trigger": trigger}});
    vec![
        line(session, "event_msg", started),
        hook(session, "UserPromptSubmit"),
        item(session, json!({"type": "UserMessage", "content": [{"type": "text", "text": text}]})),
        item(session, json!({"type": "AgentMessage"})),
        line(session, "event_msg", json!({"type": "task_complete"})),
        hook(session, "Stop"),
    ]
}

/// Codex reads a file with a command, and that is how a read can fail.
fn tool_call(session: &mut Session, call: &Call) -> Vec<Output> {
    let status = match call.ending {
        Ending::Fails => "failed",
        Ending::Refused => "declined",
        Ending::Succeeds | Ending::Approved => "completed",
    };
    let done = if call.is_edit() && !call.fails() {
        json!({"type": "FileChange", "changes": {&call.argument: {"type": "update"}}, "status": status})
    } else {
        let command = if call.is_command() {
            json!(["/bin/bash", "-lc", call.argument])
        } else {
            Value::Null
        };
        json!({"type": "CommandExecution", "command": command, "status": status})
    };
    let mut outputs = Vec::new();
    if call.is_asked_for() {
        outputs.push(hook(session, "PermissionRequest"));
    }
    let ending = if call.ending == Ending::Refused { "Interrupt" } else { "PostToolUse" };
    outputs.extend([item(session, done), hook(session, ending)]);
    outputs
}

fn item(session: &mut Session, mut item: Value) -> Output {
    item["id"] = session.next_id().into();
    line(session, "event_msg", json!({"type": "item_completed", "item": item}))
}

fn line(session: &mut Session, kind: &str, payload: Value) -> Output {
    Output::Line(json!({"timestamp": session.timestamp(), "type": kind, "payload": payload}))
}

fn hook(session: &mut Session, event: &str) -> Output {
    let turn = session.next_id();
    Output::Hook(
        json!({"session_id": session.id, "turn_id": turn, "transcript_path": session.file, "cwd": session.project, "hook_event_name": event}),
    )
}
