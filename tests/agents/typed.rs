//! A turn is something that a person typed. That is decided for each prompt.

use serde_json::{Value, json};

use super::{codex_hook, hook, item, kinds, piped, rollout_line, stamp};
use crate::support::{Home, NINE};

const THREAD: &str = "01a2c233-5d1c-7000-8000-000000000000";
const EARLIER_TURN: &str = "01a2c233-5180-7000-8000-000000000000";
const LATER_TURN: &str = "01a2c233-6b85-7000-8000-000000000000";

fn meta(fields: Value) -> String {
    rollout_line(NINE, "session_meta", fields)
}

fn message(payload: Value) -> String {
    rollout_line(NINE, "event_msg", payload)
}

fn started(turn: &str, trigger: Option<&str>) -> String {
    let attribution = json!({"turn_trigger": trigger});
    message(json!({"type": "task_started", "turn_id": turn, "turn_attribution": attribution}))
}

fn legacy_prompt(text: &str) -> String {
    message(json!({"type": "user_message", "message": text}))
}

fn kinds_in(rollout: &[String]) -> String {
    let home = Home::new();
    // One hook for each line, since what an earlier line said has to last between them.
    for line in rollout {
        home.append("s", line);
        codex_hook(&home, "s", "Stop");
    }
    kinds(&home)
}

#[test]
fn a_codex_prompt_goes_by_its_trigger_and_otherwise_by_who_started_the_thread() {
    let terminal = json!({"originator": "codex-tui", "source": "vscode", "thread_source": "user"});
    let exec = json!({"originator": "codex_exec", "source": "exec", "thread_source": "user"});
    let automation = json!({"originator": "Codex Desktop", "thread_source": "automation"});
    let other = json!({"originator": "Claude Code", "source": "vscode"});
    let subagent = json!({"source": {"subagent": "review"}});
    for (thread, trigger, client_id, text, expected) in [
        (&terminal, Some("user"), Some("c"), "go", "turn"),
        (&terminal, None, None, "go", "turn"),
        (&terminal, Some("exec"), None, "go", ""),
        (&terminal, Some("queue"), Some("c"), "go", ""),
        (&terminal, Some("automation_heartbeat_scheduled"), Some("c"), "go", ""),
        (&terminal, None, None, "<heartbeat>", ""),
        (&terminal, None, None, "Automation: Daily\nAutomation ID: daily\n\ngo", ""),
        (&terminal, None, None, "Automation: how do I add one?", "turn"),
        (&terminal, Some("goal"), Some("c"), "typed while it worked", "turn"),
        (&exec, None, None, "go", ""),
        (&exec, Some("user"), Some("c"), "go", "turn"),
        (&automation, None, Some("c"), "go", ""),
        (&automation, Some("composer"), Some("c"), "go", "turn"),
        (&other, None, None, "go", ""),
        (&other, None, Some("c"), "go", "turn"),
        (&subagent, Some("user"), Some("c"), "go", ""),
    ] {
        let prompt =
            json!({"type": "UserMessage", "client_id": client_id, "content": [{"text": text}]});
        let rollout = [meta(thread.clone()), started("t", trigger), item(NINE, "a", prompt)];
        assert_eq!(kinds_in(&rollout), expected, "{thread} {trigger:?} {text}");
    }
}

#[test]
fn a_scripts_interruption_in_a_persons_codex_thread_is_no_touch() {
    let aborted = |turn| message(json!({"type": "turn_aborted", "turn_id": turn}));
    let rollout = [
        started("a", Some("user")) + &legacy_prompt("mine") + &aborted("a"),
        started("b", Some("exec")) + &legacy_prompt("a script's") + &aborted("b"),
    ];
    assert_eq!(kinds_in(&rollout), "turn touch");
}

#[test]
fn a_legacy_codex_thread_has_turns_errors_and_repeats() {
    let sent = |payload| rollout_line(NINE, "response_item", payload);
    let run = |code: u8| {
        let output =
            format!("Process exited with code {code}\nOutput:\nProcess exited with code 9");
        sent(json!({"type": "function_call", "arguments": r#"{"cmd": "make"}"#}))
            + &sent(json!({"type": "function_call_output", "output": output}))
    };
    let patch = message(json!({"type": "patch_apply_end", "changes": {"/a.rs": {}}}));
    let shell = sent(json!({"type": "message", "content": [{"text": "<user_shell_command>ls"}]}));
    let other = sent(json!({"type": "reasoning", "about": "function_call"}));
    let answer = message(json!({"type": "agent_message"}));
    let rollout = [legacy_prompt("go"), run(0), run(2), patch, run(143), shell, other, answer];
    assert_eq!(kinds_in(&rollout), "turn rep error touch turn");
    assert_eq!(kinds_in(&[meta(json!({"history_mode": "paginated"})), run(2)]), "");
}

#[test]
fn the_lines_that_a_fork_of_a_legacy_thread_copies_count_nothing() {
    let fork = meta(json!({"id": THREAD, "forked_from_id": "parent", "source": "vscode"}));
    let copied = meta(json!({"id": "parent", "source": "exec"}))
        + &started(EARLIER_TURN, Some("user"))
        + &legacy_prompt("old");
    let own = started(LATER_TURN, None) + &legacy_prompt("new");
    assert_eq!(kinds_in(&[fork.clone(), copied.clone()]), "");
    assert_eq!(kinds_in(&[fork.clone(), copied.clone(), own]), "turn");

    // Without an id that tells, the time does.
    let late = json!({"type": "user_message", "message": "new"});
    assert_eq!(kinds_in(&[fork, copied, rollout_line(NINE + 61, "event_msg", late)]), "turn");
}

#[test]
fn a_gemini_prompt_is_a_turn_only_once_for_each_recent_entry_in_the_log() {
    let pasted = json!(vec![json!({"a": {}}); 20_000]).to_string();
    for (typed, age, prompts, turns) in [
        ("fix it", 1, &["fix it", "2 tests still fail", "fix it"][..], 1),
        ("fix it", 61, &["fix it"], 0),
        ("explain @src", 1, &["explain @src/**\n--- Content from referenced files ---"], 1),
        ("/review now", 1, &["You are a reviewer."], 1),
        ("/stats session", 5, &["a hook's round"], 0),
        ("/quit", 5, &["an hourly job"], 0),
        (&pasted, 1, &[&pasted], 1),
    ] {
        let home = Home::new();
        let entry =
            json!({"sessionId": "before /clear", "message": typed, "timestamp": stamp(NINE - age)});
        home.write("logs.json", format!("{:#}", json!([entry])));
        for prompt in prompts {
            let payload = json!({"session_id": "s", "transcript_path": "chats/s", "hook_event_name": "BeforeAgent", "timestamp": stamp(NINE), "prompt": prompt});
            hook(&home, "gemini", payload);
        }
        assert_eq!(home.today("turns"), turns, "{}", &typed[..5]);
    }
}

#[test]
fn an_opencode_message_is_a_turn_if_a_screen_sent_it_with_a_part_of_the_persons() {
    let named = json!({"sessionID": "s", "agent": "build", "model": {}});
    for (input, part, expected) in [
        (&named, json!({"text": "go"}), "turn"),
        (&named, json!({"type": "file"}), "turn"),
        (&named, json!({"text": "go", "synthetic": true}), ""),
        (&named, json!({"text": "go", "ignored": true}), ""),
        (&json!({"sessionID": "s"}), json!({"text": "go"}), ""),
    ] {
        let home = Home::new();
        let output = json!({"message": {"agent": "build", "model": {}}, "parts": [part]});
        let fields = json!({"input": input, "output": output});
        hook(&home, "opencode", piped(NINE as f64, "chat.message", fields));
        assert_eq!(kinds(&home), expected, "{input} {part}");
    }
}

#[test]
fn a_run_of_copilot_that_drew_no_status_line_was_a_scripts() {
    let home = Home::new();
    let mut serial = 0;
    for (read, turns) in [
        (&["session.start", "user.message"][..], 1),
        (&["user.message", "session.shutdown"], 2),
        (&["session.resume", "user.message", "session.shutdown", "session.resume"], 2),
        (&["user.message"], 3),
    ] {
        for kind in read {
            serial += 1;
            let line = json!({"type": kind, "id": serial.to_string(), "timestamp": stamp(NINE), "data": {}});
            home.append("session/events.jsonl", format!("{line}\n"));
        }
        home.refresh("session");
        assert_eq!(home.today("turns"), turns);
    }
}

#[test]
fn a_line_of_millions_of_values_fits_in_the_memory_that_its_text_would() {
    let home = Home::new();
    let wide = item(NINE, "a", json!({"type": "McpToolCall", "result": "WIDE"}));
    let wide = wide.replace("\"WIDE\"", &format!("[{}7]", "7,".repeat(7_000_000)));
    home.write("s", wide + &legacy_prompt("go"));
    home.write("payload", json!({"session_id": "s", "transcript_path": "s"}).to_string());
    let binary = crate::support::BINARY;
    home.sh(&format!("ulimit -v 200000 || :; '{binary}' hook codex < payload"));
    assert_eq!(home.today("turns"), 1);
}
