//! Where an import finds each agent's past, and what stands in for a transcript that it cannot read.

use serde_json::json;

use super::{codex_turn, stamp};
use crate::support::{Home, NINE};

const THREAD: &str = "01a28000-0000-7000-8000-000000000001";

/// Imports a rollout whose name ends in this way, and a list with two prompts of its thread.
fn import_with_list(ending: &str, rollout: &str) -> String {
    let home = Home::new();
    home.write(&format!(".codex/sessions/2026/03/09/rollout-08-00-{THREAD}{ending}"), rollout);
    for time in [NINE - 900, NINE - 600] {
        let line = json!({"session_id": THREAD, "ts": time, "text": "go"});
        home.append(".codex/history.jsonl", format!("{line}\n"));
    }
    home.run(&["import"])
}

fn import_gemini_log(folder: &str, message: &str) -> String {
    let home = Home::new();
    let log = json!([{"messageId": 0, "message": message, "timestamp": stamp(NINE)}]);
    home.write(&format!("{folder}/tmp/shop/logs.json"), log.to_string());
    home.run(&["import"])
}

#[test]
fn a_compressed_rollout_is_said_to_be_left_out_and_its_listed_prompts_count() {
    let said = import_with_list(".jsonl.zst", "packed");
    assert!(said.contains("2 new events; left out 1 compressed transcript"), "{said}");
}

#[test]
fn the_listed_prompts_of_a_rollout_with_no_times_count() {
    let opening = json!({"id": THREAD, "timestamp": stamp(NINE - 900)});
    let prompt = json!({"type": "message", "role": "user"});
    let said = import_with_list(".jsonl", &format!("{opening}\n{prompt}\n"));
    assert!(said.starts_with("codex: 2 prompts"), "{said}");
}

#[test]
fn a_rollout_takes_the_place_of_its_listed_prompts_even_if_its_thread_was_reverted() {
    for ending in [".jsonl", "_01a28000-0000-7000-8000-000000000002.jsonl"] {
        let said = import_with_list(ending, &codex_turn(NINE, "a"));
        assert!(said.starts_with("codex: 1 prompt "), "{said}");
    }
}

#[test]
fn a_session_of_an_older_copilot_is_found_without_a_folder() {
    let home = Home::new();
    let line = json!({"type": "user.message", "timestamp": stamp(NINE), "data": {}});
    home.write(".copilot/session-state/a.jsonl", format!("{line}\n"));
    assert!(home.run(&["import"]).starts_with("copilot: 1 prompt "));
}

#[test]
fn the_log_that_gemini_keeps_in_its_sandbox_is_found() {
    assert!(import_gemini_log(".cache/.gemini", "go").starts_with("gemini: 1 prompt "));
}

#[test]
fn geminis_built_in_commands_are_no_prompts_under_any_of_their_names() {
    for command in ["/new", "/compact", "/bg", "/statusline", "/export-session a", "/bug-memory"] {
        assert_eq!(import_gemini_log(".gemini", command), "gemini: nothing of yours to add\n");
    }
    assert!(import_gemini_log(".gemini", "/news").starts_with("gemini: 1 prompt "));
}
