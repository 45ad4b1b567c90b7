//! What an agent copies from another, or writes anew, is not worked a second time.

use serde_json::{Value, json};

use super::{codex_hook, codex_turn, item, kinds, rollout_line, stamp};
use crate::support::{Home, NINE};

const ROLLOUT: &str = ".codex/sessions/2026/03/09/rollout.jsonl";
const EIGHT: i64 = NINE - 3600;

fn event(time: i64, payload: Value) -> String {
    rollout_line(time, "event_msg", payload)
}

fn legacy_turn(time: i64, turn: &str) -> String {
    event(time, json!({"type": "task_started", "turn_id": turn}))
        + &event(time, json!({"type": "user_message", "message": "go"}))
        + &event(time, json!({"type": "agent_message"}))
}

fn opening(history_mode: &str) -> String {
    rollout_line(EIGHT, "session_meta", json!({"id": ROLLOUT, "history_mode": history_mode}))
}

/// Gives a thread with a prompt and a failed command.
fn legacy_thread() -> String {
    let failure = json!({"type": "function_call_output", "output": "Process exited with code 1"});
    opening("legacy")
        + &legacy_turn(EIGHT, "a")
        + &rollout_line(EIGHT + 5, "response_item", failure)
}

/// Gives that thread as `codex migrate-rollouts` leaves it.
fn migrated_thread() -> String {
    opening("paginated")
        + &event(EIGHT, json!({"type": "task_started", "turn_id": "a"}))
        + &codex_turn(EIGHT, "item-1")
        + &item(EIGHT + 5, "call", json!({"type": "CommandExecution", "status": "failed"}))
}

#[test]
fn the_turns_that_codex_took_over_from_another_agent_count_nothing_and_later_ones_do() {
    let home = Home::new();
    home.write(ROLLOUT, opening("legacy") + &legacy_turn(EIGHT, "external-import-turn-1"));
    codex_hook(&home, ROLLOUT, "Stop");
    home.run(&["import"]);
    assert_eq!(home.journal(), "");

    home.append(ROLLOUT, legacy_turn(EIGHT + 10, "own"));
    codex_hook(&home, ROLLOUT, "Stop");
    assert_eq!(kinds(&home), "turn");
}

#[test]
fn a_thread_is_imported_once_whichever_of_its_forms_comes_first() {
    for forms in [[legacy_thread(), migrated_thread()], [migrated_thread(), legacy_thread()]] {
        let home = Home::new();
        for form in forms {
            home.write(ROLLOUT, form);
            home.run(&["import"]);
            assert_eq!(kinds(&home), "turn error");
        }
    }
}

#[test]
fn a_migrated_turn_is_known_though_it_was_stored_under_another_session() {
    let home = Home::new();
    home.write(".canary/journal/2026-03-09", format!("{EIGHT} 0 turn a95b813d ed0260bb codex\n"));
    home.write(ROLLOUT, migrated_thread());
    home.run(&["import"]);
    assert_eq!(home.today("turns"), 1);
}

#[test]
fn a_migrated_thread_and_its_backup_are_imported_once() {
    let home = Home::new();
    home.write("both/legacy", legacy_thread());
    home.write("both/migrated", migrated_thread());
    home.run(&["import", "both"]);
    assert_eq!(kinds(&home), "turn error");
}

#[test]
fn a_hook_counts_only_the_new_turns_of_a_migrated_thread() {
    let home = Home::new();
    home.write(ROLLOUT, legacy_thread());
    codex_hook(&home, ROLLOUT, "Stop");
    let started = event(NINE, json!({"type": "task_started", "turn_id": "b"}));
    home.write(ROLLOUT, migrated_thread() + &started + &codex_turn(NINE, "new"));
    codex_hook(&home, ROLLOUT, "Stop");
    assert_eq!(kinds(&home), "turn error turn");
}

#[test]
fn the_messages_that_copilot_took_over_count_nothing_and_later_ones_do() {
    let copied = ("user.message", json!({"content": "go"}));
    let typed = ("user.message", json!({"content": "go", "transformedContent": "go"}));
    let resume = ("session.resume", json!({}));
    for (started, later, turns) in [
        (NINE, vec![], 2),
        (EIGHT, vec![], 0),
        (EIGHT, vec![typed], 1),
        (EIGHT, vec![resume, copied.clone(), copied.clone()], 2),
    ] {
        let home = Home::new();
        let start = ("session.start", json!({"startTime": stamp(started)}));
        for (kind, data) in [start, copied.clone(), copied.clone()].into_iter().chain(later) {
            let line = json!({"type": kind, "timestamp": stamp(NINE), "data": data});
            home.append(".copilot/session-state/a/events.jsonl", format!("{line}\n"));
        }
        home.run(&["import"]);
        assert_eq!(home.today("turns"), turns);
    }
}
