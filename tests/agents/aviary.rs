//! How the aviary matches each agent's processes to its sessions.

use serde_json::{Value, json};

use super::{codex_hook, codex_turn, hook, piped, rollout_line};
use crate::shells::Terminal;
use crate::support::{Home, NINE};

fn start(home: &Home, name: &str) -> (Terminal, u64) {
    home.write_script(&format!("bin/{name}"), "echo pid $$ up; read line");
    home.write("work/keep", "");
    let mut terminal =
        Terminal::spawn(home.command(home.path("bin").join(name)).current_dir(home.path("work")));
    let pid = terminal
        .wait_until("its pid", |screen| screen.ends_with(" up"))
        .split(' ')
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    (terminal, pid)
}

/// As "state guessed model turns".
fn row(home: &Home, pid: u64) -> String {
    let table: Value = serde_json::from_str(&home.run(&["aviary", "--json"])).unwrap();
    let session = table["sessions"].as_array().unwrap().iter().find(|it| it["pid"] == pid).unwrap();
    ["state", "guessed", "model", "turns"]
        .map(|it| session[it].to_string())
        .join(" ")
        .replace('"', "")
}

#[test]
fn codex_is_known_by_its_folder_and_two_there_are_a_guess() {
    let mut home = Home::new();
    let (_first, first) = start(&home, "codex");
    home.write("a", codex_turn(NINE, "a") + &codex_turn(NINE, "b"));
    codex_hook(&home, "a", "UserPromptSubmit");
    assert_eq!(row(&home, first), "working false example 2");
    codex_hook(&home, "a", "PermissionRequest");
    assert_eq!(row(&home, first), "waiting false example 2");

    let (_second, second) = start(&home, "codex");
    home.now += 5;
    home.write(
        "b",
        codex_turn(home.now, "c")
            + &rollout_line(home.now, "event_msg", json!({"type": "task_complete"})),
    );
    codex_hook(&home, "b", "Stop");
    home.now += 5;
    home.append("a", codex_turn(home.now, "d"));
    codex_hook(&home, "a", "UserPromptSubmit");
    assert_eq!(
        [row(&home, first), row(&home, second)],
        ["working true example 3", "waiting true example 1"]
    );
}

#[test]
fn pi_is_known_by_its_pid_and_its_state_by_its_events() {
    let home = Home::new();
    let (_pi, pid) = start(&home, "pi");
    for (event, model, expected) in [
        ("input", json!("example"), "working false example 1"),
        ("agent_end", Value::Null, "waiting false example 1"),
    ] {
        let mut payload = piped(
            NINE as f64,
            event,
            json!({"source": "interactive", "ctx": {"mode": "tui", "session": "s", "model": model}}),
        );
        payload["pid"] = pid.into();
        hook(&home, "pi", payload);
        assert_eq!(row(&home, pid), expected);
    }
}

#[test]
fn the_aviary_migrates_a_version_1_folder() {
    let home = Home::new();
    home.write(".canary/history", "20519 40\n");
    home.run(&["aviary", "--once"]);
    assert!(home.journal().contains(" summary "));
}
