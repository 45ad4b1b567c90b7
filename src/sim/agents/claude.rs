//! What Claude Code 2.1 writes to its transcript.

use chrono::SecondsFormat;
use serde_json::{Value, json};

use super::call::{Call, Ending};
use super::session::{MODEL, Output, Session, uuid, with};
use super::twin::{Quirks, Refusal, Twin};
use super::verb::SessionVerb;
use crate::time::Stamp;

pub const TWIN: Twin = Twin {
    name: "claude",
    file: Some(file),
    play,
    status_payload,
    quirks: Quirks {
        has_transcript: true,
        clear_is_turn: true,
        nudge_looks_scripted: false,
        asks_permission: true,
        tells_of_interrupt: true,
        tells_of_call_before_running: true,
        tells_of_failed_edit: true,
        refusal: Refusal::AsResult,
    },
};

fn file(id: &str) -> String {
    format!(".claude/projects/project/{}.jsonl", uuid(id, 0))
}

fn status_payload(session: &Session) -> Value {
    let project = session.project.to_string_lossy();
    json!({
        "session_id": uuid(&session.id, 0),
        "transcript_path": session.file.to_string_lossy(),
        "cwd": project,
        "model": {"id": MODEL, "display_name": MODEL},
        "workspace": {"current_dir": project, "project_dir": project},
    })
}

fn play(session: &mut Session, verb: &SessionVerb) -> Vec<Output> {
    let entries = match verb {
        SessionVerb::Ask(prompt) => vec![typed(prompt), answer()],
        SessionVerb::Nudge(prompt) => {
            let sender = json!({"origin": {"kind": "channel"}, "turnOrigin": "scheduled"});
            vec![with(user(json!(prompt)), sender), answer()]
        }
        SessionVerb::Answer => vec![answer()],
        SessionVerb::Tool(call) => tool_call(session, call),
        SessionVerb::Interrupt => vec![user(text_block("[Request interrupted by user]"))],
        SessionVerb::Compact => vec![
            json!({"type": "system", "subtype": "compact_boundary"}),
            with(user(json!("The story so far.")), json!({"isCompactSummary": true})),
        ],
        SessionVerb::Clear => {
            let caveat = user(json!("<local-command-caveat></local-command-caveat>"));
            let command = user(json!("<command-name>/clear</command-name>"));
            vec![with(caveat, json!({"isMeta": true})), command]
        }
        SessionVerb::Nothing | SessionVerb::Resume | SessionVerb::Replace => Vec::new(),
    };
    entries.into_iter().map(|entry| line(session, entry)).collect()
}

fn tool_call(session: &Session, call: &Call) -> Vec<Value> {
    let id = format!("toolu_{}_{}", session.id, session.serial);
    let input = if call.is_command() {
        json!({"command": call.argument})
    } else {
        json!({"file_path": session.project.join(&call.argument).to_string_lossy()})
    };
    let (content, is_error, decided_by) = match call.ending {
        Ending::Succeeds => ("ok", false, "config"),
        Ending::Approved => ("ok", false, "user_temporary"),
        Ending::Fails => ("Exit code 1", true, "config"),
        Ending::Refused => ("The user doesn't want to proceed.", true, "user_reject"),
    };
    let result = json!([{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error}]);
    vec![
        assistant(json!([{"type": "tool_use", "id": id, "name": call.name, "input": input}])),
        with(user(result), json!({"permissionDecision": {"source": decided_by}})),
    ]
}

fn line(session: &mut Session, entry: Value) -> Output {
    session.serial += 1;
    let time = Stamp { unix: session.now, utc_offset: 0 }.to_datetime();
    let envelope = json!({
        "parentUuid": uuid(&session.id, session.serial - 1),
        "uuid": uuid(&session.id, session.serial),
        "sessionId": uuid(&session.id, 0),
        "isSidechain": false,
        "timestamp": time.to_rfc3339_opts(SecondsFormat::Millis, true),
        "cwd": session.project.to_string_lossy(),
    });
    Output::Line(with(entry, envelope))
}

fn typed(prompt: &str) -> Value {
    with(user(json!(prompt)), json!({"origin": {"kind": "human"}, "promptSource": "typed"}))
}

fn answer() -> Value {
    assistant(text_block("Done."))
}

fn user(content: Value) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content}})
}

fn assistant(content: Value) -> Value {
    json!({"type": "assistant", "message": {"role": "assistant", "model": MODEL, "content": content}})
}

fn text_block(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}
