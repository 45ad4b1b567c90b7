//! Where an import finds a history, and how it tells whose it is.

use serde_json::{Value, json};

use super::import::{rfc3339, sqlite, total, zsh};
use crate::support::transcript::turn;
use crate::support::{Home, NINE};

const SESSION: &str = "00000000-0000-4000-8000-000000000001";

fn bash(time: i64) -> String {
    format!("#{time}\nmake secret\n")
}

/// Writes two lines of JSON, for prompts ten and five minutes ago.
fn two_prompts(line: impl Fn(i64) -> Value) -> String {
    format!("{}\n{}\n", line(NINE - 600), line(NINE - 300))
}

fn listed_by_claude() -> String {
    two_prompts(|time| json!({"display": "go", "timestamp": time * 1000, "sessionId": SESSION}))
}

fn session_of_pi() -> String {
    two_prompts(|time| json!({"message": {"role": "user", "timestamp": time * 1000}}))
}

fn transcript_of_claude() -> String {
    turn(NINE - 590, "a") + &turn(NINE - 290, "b")
}

#[test]
fn a_file_is_told_by_what_it_holds_whatever_its_name_and_first_lines() {
    let event = |time| json!({"type": "user.message", "timestamp": rfc3339(time), "data": {"content": "go"}});
    let typed = |time| json!({"messageId": 0, "message": "go", "timestamp": rfc3339(time)});
    let old_lines = "git commit -m 'an older change'\n{\"uuid\": 1}\n#1\n".repeat(3000);
    for (source, text) in [
        ("zsh: 2 commands", old_lines.clone() + &zsh(NINE - 600) + &zsh(NINE - 300)),
        ("bash: 2 commands", old_lines.clone() + &bash(NINE - 600) + &bash(NINE - 300)),
        ("claude: 2 prompts", old_lines.clone() + &listed_by_claude()),
        ("claude: 2 prompts", old_lines.clone() + &transcript_of_claude()),
        ("codex: 2 prompts", two_prompts(|time| json!({"ts": time, "session_id": "s"}))),
        ("copilot: 2 prompts", old_lines.clone() + &two_prompts(event)),
        ("gemini: 2 prompts", json!([typed(NINE - 600), typed(NINE - 300)]).to_string()),
        ("pi: 2 prompts", old_lines + &session_of_pi()),
    ] {
        for name in ["history.jsonl", "laptop"] {
            let home = Home::new();
            home.write(name, &text);
            let said = home.run(&["import", name]);
            assert!(said.starts_with(source), "{source} {name}: {said}");
        }
    }
}

#[test]
fn a_transcripts_line_that_a_command_quotes_does_not_make_a_history_a_transcript() {
    let home = Home::new();
    let commands: String = (1..=200).map(|minutes| zsh(NINE - minutes * 60)).collect();
    home.write("file", turn(NINE, "quoted") + &commands);
    assert!(home.run(&["import", "file"]).starts_with("zsh: 200 commands"));
}

#[test]
fn a_file_that_two_shells_wrote_to_gives_the_commands_of_both() {
    let home = Home::new();
    home.write(".zsh_history", bash(NINE - 600) + &zsh(NINE - 300));
    home.run(&["import"]);
    assert_eq!(total(&home, "commands"), 2);
}

#[test]
fn the_lines_before_the_first_time_are_counted_as_left_out() {
    for timed in [zsh(NINE), bash(NINE), format!("- cmd: ls\n  when: {NINE}\n")] {
        let home = Home::new();
        home.write("file", format!("ls\n\npwd\n{timed}"));
        assert!(home.run(&["import", "file"]).contains("; left out 2 lines with no time\n"));
    }
}

#[test]
fn a_folder_gives_every_history_in_it() {
    let home = Home::new();
    home.write("backup/notes.txt", "#1\nno history");
    home.write("backup/deep/down/shell", zsh(NINE - 900));
    home.write("backup/claude/history.jsonl", listed_by_claude());
    home.write(&format!("backup/claude/projects/shop/{SESSION}.jsonl"), transcript_of_claude());
    let said = home.run(&["import", "backup"]);
    assert!(said.starts_with("zsh: 1 command") && said.contains("\nclaude: 2 prompts"), "{said}");
}

#[test]
fn a_file_in_a_folder_that_cannot_be_read_costs_only_itself() {
    let mut home = Home::new();
    home.write("backup/shell", zsh(NINE));
    sqlite(&home, "backup/database", "CREATE TABLE history (hostname)");
    let output = home.set("PATH", "/none").output(&["import", "backup"], "");
    assert!(String::from_utf8(output.stderr).unwrap().contains("needs the sqlite3 program"));
    assert_eq!(total(&home, "commands"), 1);
}

#[test]
fn what_is_no_regular_file_is_refused() {
    let home = Home::new();
    home.sh("mkfifo pipe");
    assert!(home.failure(&["import", "pipe"]).contains("not a regular file"));
}

#[test]
fn a_histfile_that_a_start_up_file_moves_is_found_before_any_prompt() {
    for (file, script) in [
        (".zshrc", "HISTFILE=~/state/log"),
        (".zshrc", "if true; then\n  export HISTFILE=\"${XDG_STATE_HOME:-$HOME/state}/log\"\nfi"),
        (".zshrc", "HISTFILE=\"${XDG_STATE_HOME:-${HOME}/state}/log\""),
        (".zshrc", ": ${XDG_STATE_HOME:=$HOME/state}; HISTFILE=$XDG_STATE_HOME/log"),
        (".zshenv", "folder=$HOME/state\nfolder=~/wrong true\ntypeset -g HISTFILE=${folder}/log"),
        (".bashrc", "HISTFILE=/dev/null; HISTFILE=$HOME/state/log"),
        (".profile", &format!("a=a\n{}HISTFILE=~/state/log", "a=$a$a\n".repeat(64))),
    ] {
        let home = Home::new();
        home.write(file, script);
        home.write("state/log", zsh(NINE - 60));
        assert!(home.run(&["import"]).contains("; 1 new event\n`canary weeks`"), "{script}");
    }
}

#[test]
fn one_history_by_two_names_is_read_once() {
    let home = Home::new();
    home.write(".zsh_history", zsh(NINE));
    home.link(".histfile", ".zsh_history");
    assert!(home.run(&["import"]).starts_with("zsh: 1 command "));
}

#[test]
fn pis_sessions_are_found_in_the_folder_that_the_person_chose() {
    for (variable, settings) in [("~/chosen", "{}"), ("", r#"{"sessionDir": "~/chosen"}"#)] {
        let mut home = Home::new();
        home.write(".pi/agent/settings.json", settings);
        home.write("chosen/a.jsonl", session_of_pi());
        home.set("PI_CODING_AGENT_SESSION_DIR", variable).run(&["import", "pi"]);
        assert_eq!(total(&home, "turns"), 2);
    }
}

#[test]
fn a_history_is_read_however_an_editor_ends_its_lines() {
    for text in [zsh(NINE - 600) + &zsh(NINE), bash(NINE - 600) + &bash(NINE), listed_by_claude()] {
        for ending in ["\r", "\r\n", "\n\n"] {
            let home = Home::new();
            home.write("file", text.replace('\n', ending));
            assert!(home.run(&["import", "file"]).contains("; 2 new events\n"), "{ending:?}");
        }
    }
}

#[test]
fn spaces_at_a_lines_end_add_nothing_to_a_commands_length() {
    let home = Home::new();
    home.write(".bash_history", bash(NINE).replace('\n', "  \n"));
    home.run(&["import"]);
    assert_eq!(home.journal(), format!("{NINE} 0 imported-command 11\n"));
}

#[test]
fn a_history_that_was_saved_as_utf16_is_named() {
    let home = Home::new();
    let text = format!("\u{feff}{}", zsh(NINE));
    home.write(".zsh_history", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(home.run(&["import"]).contains(".zsh_history: it is UTF-16"));
}

#[test]
fn an_agents_damaged_lines_are_counted_as_left_out() {
    for text in [listed_by_claude(), transcript_of_claude()] {
        let home = Home::new();
        home.write("file", text + "{\"timestamp\": 1\n");
        assert!(home.run(&["import", "file"]).contains("; left out 1 damaged line\n"));
    }
}

#[test]
fn the_file_that_histfile_names_is_told_by_what_it_holds() {
    let mut home = Home::new();
    home.write("bash-log", zsh(NINE));
    assert!(home.set("HISTFILE", "bash-log").run(&["import"]).starts_with("zsh: 1 command"));
}
