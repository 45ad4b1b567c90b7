//! Importing agents' transcripts and lists of prompts.

use serde_json::{Value, json};

use super::import::{DAY, rfc3339};
use crate::support::transcript::{failure, turn};
use crate::support::{Home, NINE};

const SESSION: &str = "00000000-0000-4000-8000-000000000001";

#[test]
fn a_transcript_wins_over_the_list_of_prompts_and_adds_nothing_to_what_its_hooks_stored() {
    let home = Home::new();
    let transcript = format!(".claude/projects/shop/{SESSION}.jsonl");
    home.write(
        &transcript,
        turn(NINE - 600, "a") + &failure(NINE - 590, "b") + &failure(NINE - 589, "c") + "junk\n",
    );
    let listed = |time: i64, session: &str| {
        json!({"display": "go", "timestamp": time * 1000, "sessionId": session}).to_string() + "\n"
    };
    home.write(
        ".claude/history.jsonl",
        listed(NINE - 610, SESSION)
            + &listed(NINE - DAY, "gone")
            + &listed(NINE - DAY + 60, "gone")
            + "junk\n",
    );
    assert!(
        home.run(&["import", "Claude"])
            .starts_with("claude: 3 prompts from 8 Mar 2026 to 9 Mar 2026")
    );
    assert_eq!(
        (home.column("turns"), home.column("imported")),
        (json!([2, 1]), json!([true, false]))
    );

    let journal = home.journal();
    home.refresh(&transcript);
    home.sh(&format!("cp {transcript} moved.jsonl"));
    assert!(home.run(&["import", "moved.jsonl"]).contains("; 0 new events"));
    assert_eq!((home.journal(), home.today("errors")), (journal, 2));
}

#[test]
fn the_other_agents_give_what_a_person_typed_and_not_what_a_script_did() {
    let mut home = Home::new();
    home.now += 3600;
    let lines = |lines: &[Value]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    home.write(
        ".codex/history.jsonl",
        lines(&[json!({"session_id": "gone", "ts": NINE, "text": "go"})]),
    );
    let typed =
        |text: &str, time| json!({"messageId": 0, "message": text, "timestamp": rfc3339(time)});
    home.write(
        ".gemini/tmp/shop/logs.json",
        json!([typed("go", NINE + 60), typed("/quit", NINE + 70)]).to_string(),
    );
    home.write(".gemini/tmp/torn/logs.json", "[");
    let said_by =
        |role: &str, time: i64| json!({"message": {"role": role, "timestamp": time * 1000}});
    home.write(
        ".pi/agent/sessions/shop/a.jsonl",
        lines(&[
            said_by("user", NINE + 120),
            said_by("assistant", NINE + 130),
            said_by("user", NINE + 180),
        ]),
    );
    home.write(".pi/agent/sessions/shop/script.jsonl", lines(&[said_by("user", NINE + 200)]));
    let event = |kind: &str, time: i64| json!({"type": kind, "id": time.to_string(), "timestamp": rfc3339(time), "data": {"content": "go"}});
    let runs = [
        ("session.start", 300),
        ("user.message", 301),
        ("session.resume", 400),
        ("user.message", 401),
        ("user.message", 460),
    ];
    home.write(
        ".copilot/session-state/a/events.jsonl",
        lines(&runs.map(|(kind, time)| event(kind, NINE + time))),
    );

    let said = home.run(&["import"]);
    assert!(said.contains("cannot read") && said.contains("torn/logs.json"), "{said}");
    assert_eq!(
        home.status()["sources"],
        json!({"codex": 1, "copilot": 2, "gemini": 1, "pi": 2, "shell": 0})
    );
    assert_eq!(home.output(&["import", "gemini"], "").status.code(), Some(1));
}

#[test]
fn a_whole_transcript_gives_the_very_lines_that_its_status_line_stores() {
    let mut home = Home::new();
    home.now += 365 * DAY;
    let transcript = ".claude/projects/shop/session.jsonl";
    home.write(
        transcript,
        std::fs::read(crate::support::in_repository("tests/fixtures/session.jsonl")).unwrap(),
    );
    home.refresh(transcript);
    let sorted = |home: &Home| {
        home.journal().lines().map(String::from).collect::<std::collections::BTreeSet<_>>()
    };
    let live = sorted(&home);
    home.sh("rm -r .canary");
    home.run(&["import"]);
    assert!(live.len() > 20);
    assert_eq!(sorted(&home), live);
}
