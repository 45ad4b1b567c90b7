//! The events that each agent's payloads and transcript lines give.

use serde_json::{Value, json};

use super::{NAMES, hook, kinds, piped, stamp};
use crate::shells::Terminal;
use crate::support::{Home, NINE};

const AT: f64 = NINE as f64;

fn with(mut value: Value, fields: Value) -> Value {
    value.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    value
}

/// Each list of payloads is sent twice, to a new home.
#[track_caller]
fn assert_kinds(agent: &str, payloads: &[Value], expected: &str) {
    let home = Home::new();
    payloads.iter().chain(payloads).for_each(|it| hook(&home, agent, it.clone()));
    assert_eq!(kinds(&home), expected, "{payloads:?}");
}

#[test]
fn a_payload_that_is_empty_cut_huge_or_unknown_is_passed_over_in_silence() {
    let home = Home::new();
    let huge = json!({"session_id": "s", "prompt": "x".repeat(1 << 20)}).to_string();
    for agent in NAMES.into_iter().chain(["claude", "cursor", "--what"]) {
        for payload in [
            "",
            "{\"session_id\":\"s",
            "[]",
            "{}",
            r#"{"at":1e99,"event":7,"session_id":{}}"#,
            &huge,
        ] {
            assert_eq!(home.feed(&["hook", agent], payload), "");
        }
    }
    assert_eq!((home.run(&["hook"]), home.journal()), (String::new(), String::new()));
    let typed = Terminal::script(&home, r#""$0" hook cursor"#).last_screen();
    assert!(typed.contains("invalid value 'cursor'"), "{typed}");
}

#[test]
fn gemini_skips_a_scripts_calls_and_judges_a_command_by_its_own_last_lines() {
    let event = |name: &str, fields| {
        with(
            json!({"session_id": "typed", "transcript_path": "chats/s", "hook_event_name": name, "timestamp": stamp(NINE)}),
            fields,
        )
    };
    let script = event("BeforeAgent", json!({"session_id": "script", "prompt": "a"}));
    let shell = |told: &str| {
        event(
            "AfterTool",
            json!({"tool_name": "run_shell_command", "tool_response": {"llmContent": told}}),
        )
    };
    let failure = with(
        shell("Output: no\nExit Code: 2\nProcess Group PGID: 9"),
        json!({"session_id": "script"}),
    );
    assert_kinds("gemini", &[script, failure], "");
    assert_kinds(
        "gemini",
        &[shell("Output: log\nExit Code: 2\nmore of the log\nProcess Group PGID: 9")],
        "",
    );
    assert_kinds(
        "gemini",
        &[shell("Command was cancelled by user before it could complete.")],
        "touch",
    );
    assert_kinds(
        "gemini",
        &[event("Notification", json!({"notification_type": "Other"})), shell("")],
        "",
    );
}

#[test]
fn opencode_skips_subagents_and_scripts_and_answers_that_no_person_gave() {
    let event = |late: f64, name: &str, fields| {
        piped(AT + late, name, with(json!({"sessionID": "s"}), fields))
    };
    let prompt =
        event(1.0, "chat.message", json!({"output": {"message": {"id": "m"}, "parts": [{}]}}));
    let created = |info| event(0.0, "session.created", json!({"info": info}));
    for (info, expected) in [(json!({}), "turn"), (json!({"parentID": "p"}), "")] {
        assert_kinds("opencode", &[created(info), prompt.clone()], expected);
    }
    assert_kinds(
        "opencode",
        &[event(0.0, "chat.message", json!({"isRun": true})), event(0.0, "new.thing", json!({}))],
        "",
    );
    for (late, expected) in [(0.2, ""), (0.201, "touch")] {
        assert_kinds(
            "opencode",
            &[
                event(0.0, "permission.asked", json!({})),
                event(late, "permission.replied", json!({})),
            ],
            expected,
        );
    }
    let result = |state| {
        event(
            0.0,
            "message.part.updated",
            json!({"part": {"tool": "bash", "callID": "c", "state": state}}),
        )
    };
    let (running, stopped) =
        (json!({"status": "running"}), json!({"status": "completed", "metadata": {"exit": null}}));
    assert_kinds(
        "opencode",
        &[result(running), result(stopped), event(0.0, "question.replied", json!({}))],
        "touch",
    );
}

#[test]
fn a_session_with_no_transcript_keeps_its_nature_and_loses_its_old_times_in_a_forget() {
    let mut home = Home::new();
    let send = |home: &Home, session: &str, name: &str, fields| {
        let payload = with(json!({"sessionID": session}), fields);
        hook(home, "opencode", piped(home.now as f64, name, payload));
    };
    let part = json!({"tool": "read", "callID": "c", "state": {"status": "completed"}});
    send(&home, "own", "message.part.updated", json!({"part": part}));
    send(&home, "own", "permission.asked", json!({}));
    assert!(home.journal().contains(" work "));
    home.now += 86_400;
    send(&home, "own", "session.created", json!({"info": {}}));
    send(&home, "sub", "session.created", json!({"info": {"parentID": "own"}}));

    home.run(&["forget", "--before", "today", "--yes"]);
    home.sh("cat .canary/local/cursors/* > sessions");
    let sessions = home.read("sessions");
    assert_eq!(sessions.matches("\"read_at\"").count(), 2);
    assert!(!sessions.contains(&NINE.to_string()), "{sessions}");
    send(&home, "sub", "chat.message", json!({"output": {"message": {"id": "m"}, "parts": [{}]}}));
    assert_eq!(kinds(&home), "");
}

#[test]
fn pi_counts_only_its_own_screens_input() {
    let event = |name: &str, mode: &str, fields| {
        piped(AT, name, with(json!({"ctx": {"mode": mode, "session": "s"}}), fields))
    };
    let typed = json!({"source": "interactive", "text": "go"});
    assert_kinds(
        "pi",
        &[
            event("input", "print", typed.clone()),
            event("input", "tui", json!({"source": "extension"})),
        ],
        "",
    );
    assert_kinds(
        "pi",
        &[event("input", "tui", typed), event("user_bash", "tui", json!({}))],
        "turn turn",
    );
}

#[test]
fn copilots_lines_are_what_the_manual_says_in_a_status_line_and_in_inspect() {
    let line = |kind: &str, data| json!({"type": kind, "data": data, "id": kind, "timestamp": stamp(NINE)});
    for (line, expected) in [
        (with(line("user.message", json!({})), json!({"agentId": "x"})), ""),
        (line("user.message", json!({"source": "system"})), ""),
        (line("user.message", json!({"source": "user"})), "turn"),
        (line("user.message", json!({"isAutopilotContinuation": true})), ""),
        (line("tool.user_requested", json!({})), "turn"),
        (
            line(
                "tool.execution_complete",
                json!({"isUserRequested": true, "shellExecution": {"exitCode": 1}}),
            ),
            "",
        ),
        (line("permission.completed", json!({"result": {"feedback": "not so"}})), "turn"),
        (line("permission.completed", json!({"decisionSource": "rule"})), ""),
        (line("human_response.recorded", json!({})), "touch"),
        (line("abort", json!({"reason": "timeout"})), ""),
    ] {
        let home = Home::new();
        home.write("session/events.jsonl", format!("{line}\n"));
        home.refresh("session");
        assert_eq!(kinds(&home), expected, "{line}");
        let turns = u8::from(expected == "turn");
        assert!(
            home.run(&["inspect", "session/events.jsonl"])
                .starts_with(&format!("turns          {turns}\n"))
        );
    }
    let home = Home::new();
    home.write("other", "{\"agent\":\"pi\"}\n");
    assert!(home.failure(&["inspect", "other"]).contains("keeps no transcript"));
}

#[test]
fn a_hosts_own_width_is_kept_to() {
    let mut home = Home::new();
    let first_row = |home: &Home, columns: u16| {
        let frame =
            home.feed(&["statusline"], json!({"agent": "pi", "columns": columns}).to_string());
        frame.lines().next().unwrap().to_owned()
    };
    assert_eq!([0, 15].map(|it| first_row(&home, it)), [" fresh · 0m · 0t", " fresh · 0m"]);
    assert_eq!(first_row(home.set("CANARY_RESERVE_COLS", 1), 15), " fresh");

    let copilot = r#"stty cols 16; echo '{"allow_all_enabled":false}' | "$0" statusline | head -1"#;
    assert_eq!(Terminal::script(&home, copilot).last_screen(), " fresh · 0m\n");
}
