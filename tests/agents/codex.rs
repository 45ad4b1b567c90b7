//! Codex's transcripts, hooks and footer.

use serde_json::{Value, json};

use super::{codex_hook, codex_turn, hook, item, kinds, rollout_line};
use crate::support::transcript::turn;
use crate::support::{Home, NINE};

#[test]
fn each_kind_of_line_is_what_the_manual_says() {
    let command = |fields: Value| {
        let mut command =
            json!({"type": "CommandExecution", "command": ["sh", "-lc", "make secret"]});
        command.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        item(NINE, "a", command)
    };
    for (line, expected) in [
        (command(json!({"source": "user_shell", "status": "failed"})), "turn"),
        (command(json!({"status": "failed", "exit_code": 143})), "touch"),
        (command(json!({"status": "failed", "exit_code": 2})), "error"),
        (item(NINE, "a", json!({"type": "FileChange", "status": "declined"})), "touch"),
        (item(NINE, "a", json!({"type": "SubAgentActivity"})), ""),
        (
            rollout_line(
                NINE,
                "response_item",
                json!({"type": "message", "role": "user", "text": "event_msg"}),
            ),
            "",
        ),
    ] {
        let home = Home::new();
        home.write("s", line.repeat(2));
        codex_hook(&home, "s", "Stop");
        assert_eq!(kinds(&home), expected, "{line}");
        assert!(home.everything().iter().all(|(path, (_, bytes))| path.ends_with("s")
            || !String::from_utf8_lossy(bytes).contains("secret")));
    }
}

#[test]
fn a_script_and_a_subagent_count_nothing() {
    for (source, turns) in [(json!("exec"), 0), (json!({"subagent": {}}), 0), (json!("vscode"), 1)]
    {
        let home = Home::new();
        home.write(
            "s",
            rollout_line(NINE, "session_meta", json!({"source": source})) + &codex_turn(NINE, "a"),
        );
        hook(
            &home,
            "codex",
            json!({"session_id": "s", "agent_id": "x", "transcript_path": home.path("s")}),
        );
        assert_eq!(home.journal(), "");
        codex_hook(&home, "s", "Stop");
        assert_eq!(home.today("turns"), turns);
        assert!(home.run(&["inspect", "s"]).starts_with(&format!("turns          {turns}\n")));
    }
}

#[test]
fn an_approval_is_a_touch_only_if_it_was_the_persons_and_in_the_same_turn() {
    for (reviewer, between, expected) in [
        ("user", String::new(), "touch"),
        ("auto_review", String::new(), ""),
        ("user", codex_turn(NINE, "a"), "turn"),
    ] {
        let home = Home::new();
        home.write(
            "s",
            rollout_line(NINE, "turn_context", json!({"approvals_reviewer": reviewer})),
        );
        codex_hook(&home, "s", "PermissionRequest");
        home.append("s", between);
        codex_hook(&home, "s", "PostToolUse");
        assert_eq!(kinds(&home), expected);
    }
}

#[test]
fn of_a_long_transcript_only_the_first_lines_and_the_last_day_are_read() {
    for (source, turns) in [("vscode", 300), ("exec", 0)] {
        let home = Home::new();
        let padding = rollout_line(0, "response_item", json!({"text": "x".repeat(9000)}));
        let turn = |n: i64| {
            // Only the line's date is old, so a read of it would count a turn in the middle of the past.
            let time = if n == 300 { NINE } else { NINE - 86_400 + (n - 900) * 60 };
            codex_turn(time, &n.to_string())
                + &padding.replacen("1970-01-01T00:00:00+00:00", &super::stamp(time), 1)
        };
        home.write(
            "s",
            rollout_line(0, "session_meta", json!({"source": source}))
                + &(0..1200).map(turn).collect::<String>(),
        );
        codex_hook(&home, "s", "Stop");
        let journal = home.journal();
        let times = journal.lines().filter_map(|line| line.split(' ').next()?.parse::<i64>().ok());
        let (middle, last_day) = (NINE - 86_400 - 600 * 60, NINE - 86_400);
        let past_the_first_lines: Vec<_> = times.filter(|&time| time >= middle).collect();
        assert_eq!(past_the_first_lines.iter().filter(|&&it| it >= last_day).count(), turns);
        assert!(past_the_first_lines.len() < turns + 150 && !past_the_first_lines.contains(&NINE));
    }
}

#[test]
fn the_footer_draws_three_rows_for_the_app_and_offers_the_model_nothing() {
    let mut home = Home::new();
    home.write("s", codex_turn(NINE, "a"));
    codex_hook(&home, "s", "Stop");
    let ask = |home: &Home, method: &str| {
        let state = json!({"com.openai/codex-statusline-state": {"thread": {"id": "s"}}});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": {"protocolVersion": "2025-06-18", "_meta": state}});
        serde_json::from_str::<Value>(&home.feed(&["mcp", "--footer"], request.to_string()))
            .unwrap()["result"]
            .take()
    };
    let rows = |home: &Home| {
        let tree: Value = serde_json::from_str(
            ask(home, "resources/read")["contents"][0]["text"].as_str().unwrap(),
        )
        .unwrap();
        tree["children"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["children"][0].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(rows(&home), ["fresh · 0m · 1t", "▗███▖", "▐ O ▌>  ♪"]);
    assert!(ask(&home, "initialize")["capabilities"]["resources"].is_object());
    assert_eq!(ask(&home, "resources/list"), json!({"resources": []}));
    let tools = ask(&home, "tools/list")["tools"].take();
    assert_eq!(
        (tools.as_array().unwrap().len(), &tools[0]["_meta"]["ui"]["visibility"]),
        (1, &json!(["app"]))
    );
    assert_eq!(rows(home.set("CANARY_DISABLED", 1)), [""; 0]);
}

#[test]
fn claudes_hook_counts_nothing_twice_beside_its_status_line_and_nothing_of_a_script() {
    let home = Home::new();
    let script = turn(NINE, "c").replace("{\"message", "{\"entrypoint\":\"sdk-cli\",\"message");
    for line in [turn(NINE, "a"), turn(NINE, "b"), script] {
        home.append("t", line);
        assert_eq!(home.feed(&["hook", "Claude"], home.payload("t")), "");
        let turns = home.today("turns");
        assert!(home.refresh("t").contains(&format!("{turns}t")));
    }
    assert_eq!(kinds(&home), "turn turn");
}
