//! What Gemini writes to its log and sends to its hooks.

use serde_json::{Value, json};

use super::call::{Call, Ending};
use super::session::{Output, Session, with};
use super::twin::{Quirks, Refusal, Twin};
use super::verb::SessionVerb;

pub const TWIN: Twin = Twin {
    name: "gemini",
    file: Some(file),
    play,
    status_payload: Session::no_status_payload,
    quirks: Quirks {
        has_transcript: false,
        clear_is_turn: false,
        nudge_looks_scripted: true,
        asks_permission: true,
        tells_of_interrupt: false,
        tells_of_call_before_running: false,
        tells_of_failed_edit: true,
        refusal: Refusal::Untold,
    },
};

fn file(id: &str) -> String {
    format!(".gemini/tmp/{id}/logs.json")
}

fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
    match verb {
        SessionVerb::Ask(text) => {
            let entry =
                json!({"sessionId": session.id, "message": text, "timestamp": session.timestamp()});
            [Output::Line(entry)].into_iter().chain(round(session, text)).collect()
        }
        SessionVerb::Nudge(text) => round(session, text).into(),
        SessionVerb::Answer => vec![hook(session, "AfterAgent", json!({}))],
        SessionVerb::Tool(call) => tool_call(session, call),
        _ => Vec::new(),
    }
}

fn round(session: &mut Session, prompt: &str) -> [Output; 2] {
    [
        hook(session, "BeforeAgent", json!({"prompt": prompt})),
        hook(session, "AfterAgent", json!({})),
    ]
}

fn tool_call(session: &mut Session, call: &Call) -> Vec<Output> {
    let (tool, input) = call.as_tool(["run_shell_command", "replace", "read_file"], "file_path");
    let response = match (call.fails(), call.is_command()) {
        (true, true) => json!({"llmContent": "Output: no\nExit Code: 1\nProcess Group PGID: 7"}),
        (true, false) => json!({"error": {"type": "file_not_found"}}),
        (false, _) => json!({"llmContent": "Output: ok"}),
    };
    let mut outputs = Vec::new();
    if call.is_asked_for() {
        let request = json!({"notification_type": "ToolPermission"});
        outputs.push(hook(session, "Notification", request));
    }
    if call.ending != Ending::Refused {
        outputs.push(hook(
            session,
            "AfterTool",
            json!({"tool_name": tool, "tool_input": input, "tool_response": response}),
        ));
    }
    outputs
}

fn hook(session: &mut Session, event: &str, fields: Value) -> Output {
    let time = session.timestamp();
    let chat = session.file.with_file_name("chats/session.jsonl");
    let envelope = json!({"session_id": session.id, "transcript_path": chat, "cwd": session.project, "hook_event_name": event, "timestamp": time});
    Output::Hook(with(fields, envelope))
}
