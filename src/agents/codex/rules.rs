//! What one line of a rollout, which is Codex's transcript, says about the person.

use super::Thread;
use crate::agents::json::{Document, Json};
use crate::agents::transcript_entry::{Call, ERROR, Parsed, Signal, TOUCH, TranscriptEntry, WORK};
use crate::agents::{Doing, ParserState};

/// The exit status of a command that the person ended with `/stop`.
const TERMINATED: i64 = 143;

pub(super) fn parse_entry(line: Json, state: &mut ParserState) -> Parsed {
    let kind = line.get("type").name();
    let payload = line.get("payload");
    let item = payload.get("item");
    let time = line.get("timestamp").time();
    let thread = &mut state.codex;
    let opens_session = kind == "session_meta" && !thread.has_begun();
    if kind != "session_meta" && thread.is_copy(payload, time.unwrap_or(0)) {
        return Parsed::Irrelevant;
    }
    let signals = match (kind, payload.get("type").name()) {
        ("session_meta", _) => thread.begin(payload, time.unwrap_or(0)),
        ("turn_context", _) => {
            let reviewer = payload.get("approvals_reviewer").name();
            vec![Signal::PersonApproves(matches!(reviewer, "" | "user"))]
        }
        ("compacted", _) => vec![Signal::Compaction],
        ("event_msg", "task_started") => thread.begin_turn(payload),
        ("event_msg", "item_completed") => item_signals(item, thread),
        ("event_msg", "turn_aborted") => Signal::interruption(),
        ("event_msg", "user_message") => {
            thread.is_legacy = true;
            let text = payload.get("message").text().unwrap_or_default();
            thread.prompt(&text, payload.get("client_id").exists())
        }
        ("event_msg", "agent_message") => vec![WORK],
        ("event_msg", "patch_apply_end") => patch_signals(payload),
        ("response_item", _) if thread.is_legacy => legacy_command_signals(payload),
        _ => Vec::new(),
    };
    let stop = if payload.get("type").is("task_complete") { Some(Doing::Waiting) } else { None };
    // Only an abort takes its id from the turn, since the lines that set a turn up share that id.
    let turn = if payload.get("type").is("turn_aborted") {
        payload.get("turn_id")
    } else {
        Json::default()
    };
    let id = item.get("id").or(turn).hash();
    let session =
        if opens_session { payload.get("session_id").or(payload.get("id")).text() } else { None };
    let entry = TranscriptEntry::new(time, id, signals);
    Parsed::Entry(TranscriptEntry { stop, session, is_rewritten: thread.is_migrated, ..entry })
}

fn item_signals(item: Json, thread: &mut Thread) -> Vec<Signal> {
    thread.note_item(item);
    let status = item.get("status").name();
    match item.get("type").name() {
        "UserMessage" => thread.prompt(&text_of(item), item.get("client_id").exists()),
        "CommandExecution" if item.get("source").is("user_shell") => Signal::turn(""),
        "CommandExecution" if status == "declined" => vec![TOUCH],
        "CommandExecution" if item.get("exit_code").number() == Some(TERMINATED) => vec![TOUCH],
        "CommandExecution" => {
            let action = item.get("command").items().last().and_then(Signal::ran);
            Call { action, has_failed: status == "failed" }.signals()
        }
        "FileChange" => patch_signals(item),
        "SubAgentActivity" => Vec::new(),
        _ => vec![WORK],
    }
}

fn patch_signals(patch: Json) -> Vec<Signal> {
    if patch.get("status").is("declined") {
        return vec![TOUCH];
    }
    let edits = patch.get("changes").keys().map(|file| Signal::edited(file, Json::default()));
    [WORK, Signal::WentAhead, Signal::Edited(None)].into_iter().chain(edits).collect()
}

fn legacy_command_signals(item: Json) -> Vec<Signal> {
    match item.get("type").name() {
        "message" if text_of(item).starts_with("<user_shell_command>") => Signal::turn(""),
        "function_call" => {
            let arguments = item.get("arguments").text().unwrap_or_default();
            let call = Document::parse(&arguments);
            Vec::from_iter(call.and_then(|call| Signal::ran(call.root().get("cmd"))))
        }
        "function_call_output" => {
            // Codex's own lines come before the command's output.
            let output = item.get("output").text().unwrap_or_default();
            let mut own = output.lines().take_while(|&line| line != "Output:");
            let code = own.find_map(|line| line.strip_prefix("Process exited with code "));
            match code.and_then(|code| code.parse().ok()) {
                None | Some(0) => vec![WORK, Signal::WentAhead],
                Some(TERMINATED) => vec![TOUCH],
                Some(_) => vec![WORK, Signal::WentAhead, ERROR],
            }
        }
        _ => Vec::new(),
    }
}

fn text_of(message: Json) -> String {
    message.get("content").items().filter_map(|part| part.get("text").text()).collect()
}
