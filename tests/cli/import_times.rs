//! Which times an import takes: the hook is the authority on its own.

use serde_json::json;

use super::import::{DAY, total, zsh};
use crate::support::transcript::{entry, turn};
use crate::support::{BINARY, Home, NINE, in_repository};

const LEFT_OUT: &str = "left out 1 event from after canary was set up";
const WARNING: &str = "commands from shells in which the bird was disabled";

/// Writes a history with one command before nine and one after, and moves on to ten.
fn type_around_nine(home: &mut Home) {
    home.write(".zsh_history", zsh(NINE - 600) + &zsh(NINE + 600));
    home.now = NINE + 3600;
}

fn imported_commands(home: &Home) -> usize {
    home.journal().matches("imported-command").count()
}

#[test]
fn a_shells_history_is_taken_only_from_before_the_hook_took_over() {
    for first in ["setup", "setup --no-import", "setup zsh", "record ls", "prompt --ran-for 0"] {
        let mut home = Home::new();
        home.run(&first.split(' ').collect::<Vec<_>>());
        type_around_nine(&mut home);
        home.record();
        let said = home.run(&["import", "--since", "2026-03-01"]);
        assert!(said.contains(LEFT_OUT) && !said.contains(WARNING), "{first}: {said}");
        assert_eq!(imported_commands(&home), 1, "{first}");
    }
}

#[test]
fn what_puts_no_hook_in_a_shell_cuts_no_history_short() {
    for first in ["setup claude", "setup --dry-run", "setup --remove", "prompt", "touch"] {
        let mut home = Home::new();
        home.run(&first.split(' ').collect::<Vec<_>>());
        type_around_nine(&mut home);
        home.run(&["import"]);
        assert_eq!(imported_commands(&home), 2, "{first}");
    }
}

#[test]
fn later_times_come_with_a_warning_when_asked_for() {
    for asking in ["--after-setup", ".zsh_history", "."] {
        let mut home = Home::new();
        home.run(&["setup", "zsh"]);
        type_around_nine(&mut home);
        assert!(home.run(&["import", asking]).contains(WARNING), "{asking}");
        assert_eq!(imported_commands(&home), 2);
    }
}

#[test]
fn the_body_clocks_bootstrap_takes_no_later_times() {
    let mut home = Home::new();
    home.record();
    type_around_nine(&mut home);
    assert!(home.run(&["chrono", "--bootstrap"]).contains(LEFT_OUT));
}

#[test]
fn an_agents_history_is_taken_from_after_setup_too() {
    let mut home = Home::new();
    home.run(&["setup"]);
    home.write(".claude/projects/shop/a.jsonl", turn(NINE + 600, "a"));
    home.now += 3600;
    home.run(&["import"]);
    assert_eq!(home.today("turns"), 1);
}

#[test]
fn after_an_upgrade_the_hook_took_over_at_the_journals_first_command() {
    let mut home = Home::new();
    home.now = NINE + 4 * DAY;
    home.copy_in(in_repository("tests/fixtures/state-v2-6f6037c"), ".canary");
    home.record();
    home.write(".zsh_history", zsh(NINE - 30 * DAY) + &zsh(NINE + 3 * DAY));
    assert!(home.run(&["import"]).contains(&format!("1 new event; {LEFT_OUT}")));
}

#[test]
fn commands_that_came_by_sync_were_not_seen_on_this_machine() {
    let mut home = Home::new();
    home.sh(&format!(
        "mkdir shared; export CANARY_HOME=other; '{BINARY}' record ls; '{BINARY}' sync ./shared"
    ));
    home.run(&["sync", "./shared"]);
    type_around_nine(&mut home);
    home.run(&["import"]);
    assert_eq!((home.today("commands"), imported_commands(&home)), (3, 2));
}

#[test]
fn forgetting_earlier_days_lets_no_later_command_in() {
    let mut home = Home::new();
    home.now = NINE - 30 * DAY;
    home.run(&["setup"]);
    type_around_nine(&mut home);
    home.run(&["forget", "--before", "today", "--yes"]);
    home.run(&["import"]);
    assert_eq!(imported_commands(&home), 0);
}

#[test]
fn a_disabled_session_keeps_only_its_own_agents_time_out() {
    let mut home = Home::new();
    let transcript = ".claude/projects/shop/a.jsonl";
    home.write(transcript, turn(NINE, "a"));
    home.set("CANARY_DISABLED", 1).refresh(transcript);
    home.write(".zsh_history", zsh(NINE + 10));
    home.write(".codex/history.jsonl", json!({"session_id": "s", "ts": NINE + 20}).to_string());
    home.unset("CANARY_DISABLED").now += 3600;
    assert!(home.run(&["import"]).contains("left out 1 event from while the bird was disabled"));
    assert_eq!(home.status()["sources"], json!({"codex": 1, "shell": 1}));
}

#[test]
fn a_disabled_session_with_no_transcript_stays_out_of_its_agents_history() {
    let mut home = Home::new();
    let context = json!({"mode": "tui", "session": "s"});
    let event = json!({"event": "input", "at": NINE, "payload": {"ctx": context}});
    home.set("CANARY_DISABLED", 1).feed(&["hook", "pi"], event.to_string());
    for time in [NINE, NINE + 30] {
        let line = json!({"message": {"role": "user", "timestamp": time * 1000}});
        home.append(".pi/agent/sessions/shop/a.jsonl", format!("{line}\n"));
    }
    home.unset("CANARY_DISABLED").now += 3600;
    assert!(home.run(&["import"]).contains("left out 2 events from while the bird was disabled"));
}

#[test]
fn a_command_of_several_lines_in_bash_is_matched_by_its_whole_length() {
    for command in ["echo 'subject\n\nbody'", "cat <<END\ntext\nEND", "for a in b\ndo c\ndone"] {
        let home = Home::new();
        home.run(&["record", "--", command]);
        home.write(".bash_history", format!("#{}\n{command}\n", NINE - 20));
        assert!(home.run(&["import"]).contains("; 0 new events"), "{command}");
    }
}

#[test]
fn lines_that_a_shell_gave_one_time_are_counted_as_left_out() {
    let home = Home::new();
    home.write(".zsh_history", zsh(NINE - 600).repeat(50) + &zsh(NINE - 60));
    let said = home.run(&["import"]);
    assert!(said.contains("1 new event; left out 50 commands with a made-up or shifted time"));
}

#[test]
fn each_listed_prompt_stands_for_one_turn_of_a_transcript_that_comes_later() {
    let home = Home::new();
    for time in [NINE - 600, NINE - 300] {
        let line = json!({"display": "go", "timestamp": time * 1000, "sessionId": "s"});
        home.append(".claude/history.jsonl", format!("{line}\n"));
    }
    home.run(&["import"]);
    let times = [NINE - 600, NINE - 590, NINE - 270, NINE - 260];
    home.write("backup", times.map(|time| turn(time, &time.to_string())).concat());
    for _ in 0..2 {
        home.run(&["import", "backup"]);
        assert_eq!(home.today("turns"), 4);
    }
}

#[test]
fn a_clients_refusal_of_a_command_is_no_prompt() {
    for (text, turns) in [
        ("Unknown skill: usage", 0),
        ("Unknown slash command: usage", 0),
        ("Unknown skill: usage\nWhy does it say that?", 1),
    ] {
        let home = Home::new();
        home.write("t", entry(NINE, "a", "user", json!(text)));
        home.run(&["import", "t"]);
        assert_eq!(total(&home, "turns"), turns, "{text}");
    }
}

#[test]
fn a_dry_run_changes_nothing_even_where_a_real_one_would_migrate() {
    for command in ["import --since yesterday", "setup", "setup --remove"] {
        let mut home = Home::new();
        home.write(".canary/history", "20519 40\n");
        home.write(".canary/journal/2026-03-09", format!("{NINE} 0 here\n"));
        home.write(".canary-draft123456", "");
        type_around_nine(&mut home);
        let before = home.everything();
        let args: Vec<_> = command.split(' ').chain(["--dry-run"]).collect();
        home.set("SHELL", "/bin/zsh").run(&args);
        assert!(home.everything() == before, "{command}");
    }
}
