//! What one line of Copilot's `events.jsonl` says about the person.

use crate::agents::transcript_entry::{Call, Parsed, Signal, TOUCH, TranscriptEntry, WORK};
use crate::agents::{Doing, Json, ParserState};

pub(super) fn parse_entry(line: Json, state: &mut ParserState) -> Parsed {
    if line.get("agentId").exists() {
        // A subagent wrote it.
        return Parsed::Irrelevant;
    }
    if state.copilot.is_copy(line) {
        return Parsed::Irrelevant;
    }
    let kind = line.get("type").name();
    let data = line.get("data");
    let signals = match kind {
        "user.message" if is_typed(data) => {
            Signal::turn(&data.get("content").text().unwrap_or_default())
        }
        "session.start" | "session.resume" => vec![Signal::RunBegan],
        "session.shutdown" => vec![Signal::RunEnded],
        "tool.user_requested" => Signal::turn(""),
        "permission.completed" if data.get("result.feedback").exists() => Signal::turn(""),
        "permission.completed" if data.get("decisionSource").is("human_response") => vec![TOUCH],
        "human_response.recorded" => vec![TOUCH],
        "abort" if data.get("reason").starts_with("user_") => Signal::interruption(),
        "tool.execution_start" => Vec::from_iter(call(data)),
        "tool.execution_complete" if !data.get("isUserRequested").is_true() => {
            let status = data.get("shellExecution.exitCode").number::<i64>().unwrap_or(0);
            let has_failed = status != 0 || data.get("error.code").is("failure");
            let action =
                if has_failed { None } else { Signal::shown_in(data.get("result.content")) };
            Call { action, has_failed }.signals()
        }
        "assistant.message" => vec![WORK],
        "session.compaction_complete" => vec![Signal::Compaction],
        _ => Vec::new(),
    };
    let is_last_message =
        kind == "assistant.message" && data.get("toolRequests").items().next().is_none();
    let waits = is_last_message || kind == "permission.requested";
    let stop = if waits { Some(Doing::Waiting) } else { None };
    let entry = TranscriptEntry::new(line.get("timestamp").time(), line.get("id").hash(), signals);
    Parsed::Entry(entry.with_stop(stop))
}

fn is_typed(message: Json) -> bool {
    let source = message.get("source");
    let is_from_person = !source.exists() || source.is("user");
    is_from_person && !message.get("isAutopilotContinuation").is_true()
}

fn call(data: Json) -> Option<Signal> {
    match data.get("toolName").name() {
        "bash" => Signal::ran(data.get("arguments.command")),
        "create" | "edit" | "apply_patch" => {
            Some(Signal::edited(data.get("arguments.path"), Json::default()))
        }
        _ => None,
    }
}
