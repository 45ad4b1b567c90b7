//! The signals that each kind of Claude Code's entries gives.

use serde_json::{Value, json};

use super::rules::{NOT_TYPED, parse_entry};
use crate::agents::json::Document;
use crate::agents::transcript_entry::Signal::{self, Interruption};
use crate::agents::transcript_entry::{ERROR, Parsed, TOUCH, TURN, TranscriptEntry, WORK};

fn read(entry: &Value) -> Vec<Signal> {
    let line = entry.to_string();
    let parsed = parse_entry(Document::parse(&line).unwrap().root(), &mut Default::default());
    let Parsed::Entry(TranscriptEntry { signals, .. }) = parsed else { panic!("{line}") };
    assert!(signals.is_empty() || super::TRANSCRIPTS.keywords.iter().any(|it| line.contains(it)));
    signals
        .into_iter()
        .map(|it| it.1)
        .filter(|it| !matches!(it, Signal::Prompt(_) | Signal::Attended(true)))
        .collect()
}

fn user(content: Value, mut fields: Value) -> Vec<Signal> {
    fields["type"] = json!("user");
    fields["message"] = json!({"content": content});
    read(&fields)
}

fn tool_result(text: &str, is_error: bool, fields: Value) -> Signal {
    let with = |content| json!([{"type": "tool_result", "content": content, "is_error": is_error}]);
    let as_string = user(with(json!(text)), fields.clone());
    assert_eq!(as_string, user(with(json!([{"type": "text", "text": text}])), fields));
    assert_eq!(as_string.len(), 1);
    as_string[0].clone()
}

#[test]
fn a_prompt_is_a_scripts_unless_something_shows_that_it_was_typed() {
    const SCRIPT: Signal = Signal::Attended(false);
    for (fields, expected) in [
        (json!({"entrypoint": "sdk-cli"}), SCRIPT),
        (json!({"entrypoint": "sdk-py", "promptSource": "sdk", "turnOrigin": "sdk"}), SCRIPT),
        (json!({"entrypoint": "cli", "promptSource": "sdk"}), SCRIPT),
        (json!({"entrypoint": "claude-vscode", "turnOrigin": "sdk"}), SCRIPT),
        (json!({"entrypoint": "claude-vscode", "promptSource": "sdk"}), TURN),
        (json!({"entrypoint": "sdk-ts", "promptSource": "sdk", "origin": {"kind": "human"}}), TURN),
        (json!({"entrypoint": "cli", "turnOrigin": "human"}), TURN),
    ] {
        assert_eq!(user(json!("go"), fields.clone()), [expected], "{fields}");
    }
}

#[test]
fn a_tool_result_is_read_by_its_text() {
    for (text, is_error, expected) in [
        ("The user doesn't want to go on. To proceed, the user said:\nuse tabs", true, TURN),
        ("The user doesn't want to go on.", true, TOUCH),
        ("[Request interrupted by user for tool use]", true, TOUCH),
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", true, WORK),
        ("[Tool call skipped: the task was stopped]", true, WORK),
        ("Exit code 1", true, ERROR),
        ("User has answered your questions", false, TOUCH),
        ("User has approved your plan", false, TOUCH),
        ("log: The user doesn't want to, \"is_error\":true", false, WORK),
    ] {
        assert_eq!(tool_result(text, is_error, json!({})), expected, "{text}");
    }
}

#[test]
fn a_tool_result_is_a_decision_when_the_entry_shows_that_the_person_decided() {
    for (fields, expected) in [
        (json!({"toolUseResult": {"answers": {"Which?": "left"}}}), TOUCH),
        (json!({"toolUseResult": {"page": {"answers": []}}}), WORK),
        (json!({"toolUseResult": ["answers"]}), WORK),
        (json!({"permissionDecision": {"source": "user_temporary"}}), TOUCH),
        (json!({"permissionDecision": {"source": "config"}}), WORK),
        (json!({"permissionDecision": 7, "origin": "odd"}), WORK),
    ] {
        assert_eq!(tool_result("ok", false, fields.clone()), expected, "{fields}");
    }
    let approved = json!({"permissionDecision": {"source": "user"}});
    assert_eq!(tool_result("Exit code 1", true, approved), ERROR);
}

#[test]
fn a_call_that_never_ran_is_no_error() {
    for (text, kind, expected) in [
        ("Permission has been denied.", json!("permission-rule"), WORK),
        ("The user doesn't want to go on.", json!("user-rejected"), TOUCH),
        ("Exit code 1", json!(null), ERROR),
    ] {
        assert_eq!(tool_result(text, true, json!({"toolDenialKind": kind})), expected, "{kind}");
    }
}

#[test]
fn words_are_judged_alike_behind_reminders_and_in_a_queued_prompt() {
    let reminder = format!("<system-reminder>{}</system-reminder>\n", "note ".repeat(500));
    for (text, expected) in [
        ("rename main", vec![TURN]),
        ("", vec![]),
        ("<teammate-message teammate_id=\"a\">done", vec![]),
        ("<scheduled-task name=\"a\">", vec![]),
        ("I hit my usage limit while you were working", vec![]),
        ("<system-reminder>never closed", vec![]),
        ("Implement the following plan: rest", vec![TOUCH]),
    ] {
        for sent in [text.to_owned(), reminder.repeat(2) + text] {
            let queued = json!({"type": "queued_command", "commandMode": "prompt", "prompt": sent});
            assert_eq!(user(json!(sent), json!({})), expected, "{text}");
            let attached = read(&json!({"type": "attachment", "attachment": queued}));
            assert_eq!(attached, expected, "{text}");
        }
    }
}

#[test]
fn typed_text_slash_commands_and_images_are_one_turn() {
    let text = |text| json!({"type": "text", "text": text});
    for content in [
        json!("why is \"<system-reminder>\" in here"),
        json!("<command-name>/compact</command-name>"),
        json!("<bash-input>ls</bash-input>"),
        json!([{"type": "image", "source": {}}]),
        json!([text("<ide_opened_file>a.rs"), text("fix it"), text("please")]),
    ] {
        assert_eq!(user(content.clone(), json!({})), [TURN], "{content}");
    }
    assert_eq!(user(json!([{"type": "tool_result"}, text("and then")]), json!({})), [WORK, TURN]);
}

#[test]
fn what_the_client_writes_in_the_persons_name_is_nothing() {
    for prefix in NOT_TYPED.iter().chain(&[" "]) {
        assert_eq!(user(json!(prefix), json!({})), [], "{prefix}");
    }
    for fields in [
        json!({"isMeta": true}),
        json!({"isCompactSummary": true}),
        json!({"promptSource": "system"}),
        json!({"origin": {"kind": "task-notification"}}),
    ] {
        assert_eq!(user(json!("hello"), fields.clone()), [], "{fields}");
    }
    assert_eq!(user(json!("hello"), json!({"isMeta": null, "origin": {"kind": "human"}})), [TURN]);
}

#[test]
fn an_interruption_and_an_accepted_plan_are_decisions() {
    assert_eq!(user(json!("[Request interrupted by user]"), json!({})), [TOUCH, Interruption]);
    assert_eq!(user(json!("Implement the following plan: rest"), json!({})), [TOUCH]);
}

#[test]
fn only_a_queued_prompt_is_a_turn_among_attachments_and_queue_operations() {
    let queued = |mode| {
        read(
            &json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": mode, "prompt": "hello"}}),
        )
    };
    assert_eq!((queued("prompt"), queued("task-notification")), (vec![TURN], vec![]));
    assert_eq!(read(&json!({"type": "queue-operation", "content": "hello"})), []);
}
