//! The hooks, `import` and `inspect` make the same of one transcript.

use serde_json::{Value, json};

use super::{codex_hook, codex_turn, hook, item, rollout_line, stamp};
use crate::support::{Home, NINE};

const COPILOT_SESSION: &str = ".copilot/session-state/a";
const ROLLOUT: &str = ".codex/sessions/2026/03/09/rollout.jsonl";

/// Makes a home with one Copilot session, whose lines are of these types.
fn home_with_copilot(types: &[&str]) -> Home {
    let home = Home::new();
    for (kind, time) in types.iter().zip((NINE - 600..).step_by(30)) {
        let line =
            json!({"type": kind, "id": time.to_string(), "timestamp": stamp(time), "data": {}});
        home.append(&format!("{COPILOT_SESSION}/events.jsonl"), format!("{line}\n"));
    }
    home
}

/// Returns the turns that `inspect`, the status line and `import` each find.
fn copilot_turns(types: &[&str]) -> [u64; 3] {
    let live = home_with_copilot(types);
    let inspection = live.run(&["inspect", "--json", &format!("{COPILOT_SESSION}/events.jsonl")]);
    let inspection: Value = serde_json::from_str(&inspection).unwrap();
    live.refresh(COPILOT_SESSION);
    let imported = home_with_copilot(types);
    imported.run(&["import"]);
    [inspection["turns"].as_u64().unwrap(), live.today("turns"), imported.today("turns")]
}

#[test]
fn a_finished_run_of_copilot_with_two_prompts_counts_everywhere() {
    let run = ["session.start", "user.message", "user.message", "session.shutdown"];
    assert_eq!(copilot_turns(&run), [2; 3]);
}

#[test]
fn a_finished_run_of_copilot_with_one_prompt_counts_nowhere() {
    for ending in ["session.shutdown", "session.resume"] {
        assert_eq!(copilot_turns(&["session.start", "user.message", ending]), [0; 3], "{ending}");
    }
}

#[test]
fn only_a_status_line_can_vouch_for_an_open_run_with_one_prompt() {
    assert_eq!(copilot_turns(&["session.start", "user.message"]), [0, 1, 0]);
}

#[test]
fn doctor_tells_a_scripts_run_from_a_changed_format() {
    for (prompt, is_changed) in [("user.message", false), ("human.message", true)] {
        let home = home_with_copilot(&["session.start", prompt, "assistant.message"]);
        let report = String::from_utf8(home.output(&["doctor"], "").stdout).unwrap();
        assert_eq!(report.contains("assistant work but no turns"), is_changed, "{report}");
    }
}

#[test]
fn a_codex_session_that_is_imported_then_resumed_is_stored_once() {
    for meta in [json!({"id": "thread"}), json!({"session_id": "thread", "id": "other"})] {
        let home = Home::new();
        home.append(ROLLOUT, rollout_line(NINE - 600, "session_meta", meta));
        home.append(ROLLOUT, codex_turn(NINE - 590, "a"));
        home.append(ROLLOUT, item(NINE - 580, "b", json!({"type": "AgentMessage"})));
        home.run(&["import"]);
        home.append(ROLLOUT, codex_turn(NINE, "c"));
        hook(
            &home,
            "codex",
            json!({"session_id": "thread", "transcript_path": home.path(ROLLOUT)}),
        );
        assert_eq!(home.journal().matches(" codex").count(), 3, "{}", home.journal());
    }
}

#[test]
fn an_import_adds_nothing_to_a_codex_session_that_is_stored_under_another_id() {
    let home = Home::new();
    let meta = rollout_line(NINE - 600, "session_meta", json!({"id": "thread"}));
    home.write("other", meta + &codex_turn(NINE - 590, "a"));
    codex_hook(&home, "other", "Stop");
    assert!(home.run(&["import", "other"]).contains("; 0 new events"));
}

#[test]
fn the_turn_of_an_agent_with_a_hyphen_in_its_name_counts() {
    let home = Home::new();
    home.write("s", codex_turn(NINE, "a"));
    codex_hook(&home, "s", "Stop");
    let renamed = Home::new();
    renamed.write(".canary/journal/2026-03-09", home.journal().replace("codex", "cursor-agent"));
    assert_eq!(renamed.status()["sources"]["cursor-agent"], 1);
}
