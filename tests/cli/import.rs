//! `canary import`.

use serde_json::{Value, json};

use crate::shells::Terminal;
use crate::support::transcript::turn;
use crate::support::{BINARY, Home, NINE};

pub const DAY: i64 = 86_400;

/// A line for every ten minutes of three hours, on each of the last so many days.
fn daily(days: i64, from_hour: i64, line: impl Fn(i64) -> String) -> String {
    let times = (1..=days)
        .rev()
        .flat_map(|ago| (0..=18).map(move |n| NINE - ago * DAY + (from_hour - 9) * 3600 + n * 600));
    times.map(line).collect()
}

pub fn zsh(time: i64) -> String {
    format!(": {time}:0;make secret\n")
}

pub fn total(home: &Home, column: &str) -> u64 {
    home.column(column).as_array().unwrap().iter().filter_map(Value::as_u64).sum()
}

pub fn sqlite(home: &Home, file: &str, sql: &str) {
    home.append(file, "");
    assert!(home.command("sqlite3").args([file, sql]).status().unwrap().success());
}

pub fn rfc3339(time: i64) -> String {
    chrono::DateTime::from_timestamp(time, 0).unwrap().to_rfc3339()
}

#[test]
fn a_year_of_history_comes_in_once_with_no_text_and_teaches_the_pace_and_the_body_clock() {
    let home = Home::new();
    assert_eq!(home.run(&["import"]), "found no history of a shell or an agent\n");
    home.write(".zshenv", "ZDOTDIR=~/dots");
    home.write("dots/.zsh_history", daily(365, 15, zsh));
    home.write(".bash_history", daily(365, 19, |time| format!("#{time}\nmake secret\n")));
    let sources = home.fingerprint("dots");

    let said = home.run(&["import", "--dry-run"]);
    assert!(
        said.starts_with("zsh: 6935 commands from 9 Mar 2025 to 8 Mar 2026; 6935 new events\n"),
        "{said}"
    );
    assert!(said.ends_with("dry run\n") && home.journal().is_empty());
    assert!(home.run(&["chrono", "--bootstrap"]).contains("+4 h, learned"));
    let journal = home.journal();
    assert!(home.run(&["import"]).ends_with("; 0 new events\n") && home.journal() == journal);
    assert!(!journal.contains("secret") && home.fingerprint("dots") == sources);
    assert_eq!(total(&home, "active_minutes"), 365 * 360);
    assert_eq!(home.days()[0]["imported"], true);
    assert!(home.status()["pace"]["actions"].as_f64() < Some(1.0));
    assert_eq!(home.run(&["weeks", "60"]).matches("~42h00    7").count(), 52);
}

#[test]
fn each_shells_file_is_read_as_people_really_have_it() {
    let at = |minutes: i64| NINE - 3600 + minutes * 60;
    let undated = zsh(at(0)).repeat(9);
    let continued = format!(": {}:0;echo \\\n: {}:0;inside\n", at(1), at(2));
    let metafied = [format!(": {}:0;", at(3)).as_bytes(), b"\xc3\x83\xa4\n"].concat();
    for (name, text, lengths) in [
        ("zsh", [undated.as_bytes(), continued.as_bytes(), &metafied].concat(), "6 1"),
        (
            "bash",
            format!("\u{feff}#{}\r\n\r\nls -l\r\nold\r\n#{}\r\npwd", at(0), at(1)).into(),
            "5 3",
        ),
        (
            "fish",
            format!("- cmd: ls\n  when: {}\n  paths:\n    - when: {}\n", at(0), at(1)).into(),
            "2",
        ),
    ] {
        let home = Home::new();
        home.write("file", text);
        assert!(home.run(&["import", "file"]).starts_with(name));
        let journal = home.journal();
        assert_eq!(
            journal
                .lines()
                .map(|line| line.rsplit(' ').next().unwrap())
                .collect::<Vec<_>>()
                .join(" "),
            lengths
        );
    }
}

#[test]
fn nothing_that_was_seen_live_or_is_in_two_histories_counts_twice() {
    let mut home = Home::new();
    for minutes in [0, 4, 14] {
        home.now = NINE + minutes * 60;
        home.record();
        home.append(".zsh_history", zsh(home.now - 1));
        home.append(
            ".local/share/fish/work_history",
            format!("- cmd: ls\n  when: {}\n", home.now - 2),
        );
    }
    let live = home.answers();
    assert_eq!(home.run(&["import", "--after-setup"]).matches("; 0 new events").count(), 2);
    assert_eq!(home.answers(), live);

    // Another machine imports a copy, and the journals are merged.
    home.sh(&format!(
        "CANARY_HOME=other '{BINARY}' import; cat other/journal/* >> .canary/journal/2026-03-09"
    ));
    assert_eq!(home.journal().matches("imported-command").count(), 3);
    assert_eq!(home.today("commands"), 3);
}

#[test]
fn a_command_of_several_lines_and_a_queued_prompt_count_once_though_dated_apart() {
    let home = Home::new();
    home.run(&["record", "--", "for a in b; do c; done"]);
    home.run(&["rested", "07:00-08:00"]);
    home.write(
        ".bash_history",
        format!("#{}\nunseen\n#{}\nfor a in b; do c; done\n", NINE - 20, NINE - 8),
    );
    home.write("expired", turn(NINE - 30, "a"));
    home.refresh("expired");
    let listed = |(text, time): (&str, i64)| {
        json!({"display": text, "timestamp": time * 1000}).to_string() + "\n"
    };
    home.write(
        ".claude/history.jsonl",
        [("queued", NINE - 27), ("/cost", NINE - 600)].map(listed).concat(),
    );
    home.run(&["import"]);
    assert_eq!((home.today("commands"), home.today("turns")), (2, 1));
}

#[test]
fn what_cannot_or_should_not_be_taken_is_left_out_and_named() {
    let mut home = Home::new();
    home.write(".bash_history", "ls\npwd\n");
    home.write("old-zsh", "ls\n");
    home.write(
        ".zsh_history",
        [0, NINE - 9 * DAY, NINE - 2 * DAY, NINE + 365 * DAY].map(zsh).concat(),
    );
    let said = home.set("HISTFILE", "old-zsh").run(&["import", "--since", "2026-03-05"]);
    assert!(
        said.contains(
            "zsh: 1 command from 7 Mar 2026 to 7 Mar 2026; 1 new event; left out 2 impossible times; left out 1 line with no time; left out 1 event from before --since"
        ),
        "{said}"
    );
    assert!(
        said.contains("bash: no times found; to keep them, add this to ~/.bashrc: HISTTIMEFORMAT=")
    );
    assert!(
        home.failure(&["import", "zhs"]).contains("zhs is no source or file (did you mean zsh?)")
    );
    assert!(home.failure(&["import", "old-zsh"]).contains("no history with times"));
    assert!(home.failure(&["import", ".canary"]).contains(".canary holds no history"));
    home.write(".claude/projects/shop/a.jsonl/in the way", "");
    home.write(".pi/agent/sessions/shop/a.jsonl/in the way", "");
    let said = home.run(&["import"]);
    assert!(said.contains("claude: cannot read") && said.contains("pi: cannot read"), "{said}");
}

#[test]
fn summarised_forgotten_disabled_and_rested_times_stay_as_they_are() {
    let mut home = Home::new();
    home.write(".canary/history", "20519 40\n");
    home.run(&["rested", "09:00-13:00", "--day", "yesterday"]);
    let others = format!(
        "{0} 0 here\n{0} 0 pace through=2026-03-07 made=1 actions=1 errors=0 busy=1\n",
        NINE - 2 * DAY
    );
    home.append(".canary/journal/2026-03-07", others);
    home.sh(&format!(
        "'{BINARY}' config disabled on; CANARY_NOW={} '{BINARY}' config disabled off",
        NINE + 600
    ));
    home.write(".zsh_history", daily(5, 9, zsh) + &zsh(NINE + 60) + &zsh(NINE + 660));
    home.now += 3600;
    home.run(&["forget", "--before", "2026-03-05", "--yes"]);
    let said = home.run(&["import"]);
    assert_eq!(home.column("commands"), json!([19, 19, null, null, 1]));
    for left_out in [
        "19 events from days that you deleted",
        "19 events from days that are stored as totals",
        "1 event from while the bird was disabled",
    ] {
        assert!(said.contains(left_out), "{said}");
    }
}

#[test]
fn an_import_that_is_cut_short_is_finished_by_the_next_and_one_that_cannot_write_says_so() {
    let home = Home::new();
    home.write(".zsh_history", (0..100_100).rev().map(|n| zsh(NINE - 3 * n)).collect::<String>());
    assert!(!home.with_files_limited_to(64, &["import"]).status.success());
    home.link(".canary/journal/2026-03-08", "nowhere/file");
    assert!(home.failure(&["import"]).contains("cannot write ~/.canary/journal/"));
    home.sh("rm .canary/journal/2026-03-08");
    let mut terminal = Terminal::script(&home, "$0 import");
    assert!(terminal.last_screen().starts_with("zsh: 100100 commands"));
    assert!(terminal.everything_written().contains("zsh: file 1 of 1"));
    assert_eq!(total(&home, "commands"), 100_100);
}

#[test]
fn each_moved_history_is_noted_once() {
    let mut home = Home::new();
    for name in ["one", "two", "one"] {
        let path = home.path(name);
        home.set("HISTFILE", path.display()).run(&["prompt"]);
    }
    let note = home.read(".canary/local/history-files");
    assert_eq!(["/one", "/two"].map(|it| note.matches(it).count()), [1, 1]);
}

#[test]
fn since_goes_by_the_zone_that_the_date_was_lived_in() {
    let mut home = Home::new();
    home.set("TZ", "America/New_York").now = NINE + 6 * 3600;
    home.record();
    // These are at 23:00 and at 01:00 in New York, and both on the Monday in Rome.
    home.write(".zsh_history", zsh(NINE - 6 * 3600) + &zsh(NINE - 4 * 3600));
    home.set("TZ", "Europe/Rome").now += 3 * DAY;
    assert!(home.run(&["import", "--since", "monday"]).contains("; 1 new event"));
}

#[test]
fn a_copy_is_known_across_midnight_in_utc() {
    let mut home = Home::new();
    home.now = NINE + 15 * 3600;
    home.record();
    home.write(".zsh_history", zsh(home.now - 1));
    assert!(home.run(&["import"]).contains("; 0 new events"));
}
