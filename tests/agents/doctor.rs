//! What `canary doctor` says about each agent.

use serde_json::json;

use super::{codex_hook, codex_turn, hook, item};
use crate::support::{Home, NINE};

/// What doctor finds about agents other than Claude Code.
fn findings(home: &Home) -> String {
    let text = String::from_utf8(home.output(&["doctor"], "").stdout).unwrap();
    let is_wanted = |row: &&str| {
        !row.starts_with("passed") && (row.contains(" agent-") || row.contains(" transcript-"))
    };
    text.lines().filter(is_wanted).map(|row| row[15..].to_owned() + "\n").collect()
}

#[test]
fn an_installed_agent_is_followed_from_unwired_to_working_to_changed() {
    let mut home = Home::new();
    assert_eq!(findings(&home), "");
    home.write(".codex/auth.json", "");
    assert!(findings(&home).starts_with("agent-wiring: Codex is installed, but canary is not in "));
    home.run(&["setup", "codex"]);
    home.now += 86_399;
    assert_eq!(findings(&home), "");
    home.now += 1;
    assert_eq!(findings(&home), "agent-reports: Codex is wired, but has never reported\n");
    assert!(home.run(&["doctor"]).contains("accept canary's hooks"));

    home.write("s", codex_turn(NINE, "a"));
    codex_hook(&home, "s", "Stop");
    home.sh("rm -r .canary/local/cursors");
    assert_eq!(findings(&home), "");
    hook(&home, "codex", json!({"thread": "s"}));
    assert_eq!(findings(&home), "agent-reports: Codex has sent events that canary cannot read\n");
    home.append("s", codex_turn(NINE, "b"));
    codex_hook(&home, "s", "Stop");
    home.write(
        ".codex/sessions/2026/03/09/a.jsonl",
        item(NINE, "a", json!({"type": "HumanMessage"})),
    );
    assert_eq!(
        findings(&home),
        "transcript-turns: recent transcripts of Codex have assistant work but no turns\n"
    );

    home.write(".codex/hooks.json", "{");
    assert!(
        findings(&home).starts_with("agent-wiring: a file of Codex's: it is not a JSON object")
    );
}

#[test]
fn copilots_status_line_is_checked() {
    let home = Home::new();
    for (command, found) in [
        ("date", "canary is not in"),
        ("/gone/canary statusline", "runs a canary that is not there"),
    ] {
        home.write(
            ".copilot/settings.json",
            format!("// mine\n{}", json!({"statusLine": {"command": command}})),
        );
        assert!(findings(&home).contains(found));
    }
}
