//! `canary import`.

use serde_json::{Value, json};

use crate::shells::Terminal;
use crate::support::transcript::{failure, turn};
use crate::support::{BINARY, Home, NINE};

pub const DAY: i64 = 86_400;
const SCREEN_TIME: &str = "Library/Application Support/Knowledge/knowledgeC.db";
const SESSION: &str = "00000000-0000-4000-8000-000000000001";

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
fn atuins_rows_count_from_any_machine_unless_an_agent_ran_them() {
    let mut home = Home::new();
    home.write(".config/atuin/config.toml", "data_dir = '~/moved'\n");
    let found_after = |home: &Home, change: &str| {
        sqlite(home, "moved/history.db", change);
        home.run(&["import", "--dry-run", "atuin"]).split(' ').nth(1).unwrap().to_owned()
    };
    let rows = [(10, "here"), (20, "far"), (30, "here")]
        .map(|(ago, host)| format!("({}000000000, 'ls', '{host}:pierre')", NINE - ago));
    let table = format!(
        "CREATE TABLE history (timestamp, command, hostname); INSERT INTO history VALUES {}",
        rows.join(",")
    );
    assert_eq!(found_after(&home, &table), "3");
    let authors = "ALTER TABLE history ADD author; UPDATE history SET author = iif(rowid = 1, 'pi', 'pierre')";
    assert_eq!(found_after(&home, authors), "2");
    let kinds =
        "ALTER TABLE history ADD author_kind; UPDATE history SET author_kind = 2 WHERE rowid = 2";
    assert_eq!(found_after(&home, kinds), "1");
    assert!(home.run(&["import", "moved/history.db"]).starts_with("atuin: 1 command"));
    assert_eq!(
        home.set("ATUIN_DB_PATH", "gone").run(&["import", "atuin"]),
        "atuin: nothing of yours to add\n"
    );
    let output = home.unset("ATUIN_DB_PATH").set("PATH", "/none").run(&["import"]);
    assert_eq!(
        output,
        "atuin: it needs the sqlite3 program: No such file or directory (os error 2)\n"
    );
}

#[test]
fn the_lock_screen_and_a_screen_saver_are_no_time_at_the_screen() {
    for (app, minutes) in
        [("Terminal", 11), ("loginwindow", 0), ("ScreenSaver.Engine", 0), ("screensaver.x", 0)]
    {
        let home = Home::new();
        let start = NINE - 978_307_200 - 3600;
        let sql = format!(
            "CREATE TABLE ZSOURCE (Z_PK, ZDEVICEID); \
             CREATE TABLE ZOBJECT (ZSTREAMNAME, ZVALUESTRING, ZSTARTDATE, ZENDDATE, ZSOURCE); \
             INSERT INTO ZOBJECT VALUES ('/app/usage', 'com.apple.{app}', {start}, {start} + 600, NULL)"
        );
        sqlite(&home, SCREEN_TIME, &sql);
        home.run(&["import", "screen-time"]);
        assert_eq!(home.journal().matches(" here").count(), minutes, "{app}");
    }
}

#[test]
fn screen_time_and_activity_watch_give_minutes_at_the_screen() {
    let home = Home::new();
    home.write(SCREEN_TIME, "locked, as far as sqlite3 can tell");
    assert_eq!(home.run(&["import"]), "found no history of a shell or an agent\n");
    let named = home.output(&["import", "screen-time"], "");
    assert!(String::from_utf8(named.stdout).unwrap().contains("Full Disk Access"));
    home.write(SCREEN_TIME, "");
    let start = NINE - 978_307_200 - 3600;
    let rows = format!(
        "('/app/usage', {start}.5, {start} + 600, 1), ('/app/usage', {start} - 9000, {start}, 2), ('/display/isBacklit', 1, {start}, NULL), ('/app/usage', {start}, NULL, 1)"
    );
    sqlite(
        &home,
        SCREEN_TIME,
        &format!(
            "CREATE TABLE ZOBJECT (ZSTREAMNAME, ZSTARTDATE, ZENDDATE, ZSOURCE); CREATE TABLE ZSOURCE (Z_PK, ZDEVICEID); \
         INSERT INTO ZSOURCE VALUES (1, NULL), (2, 'phone'); INSERT INTO ZOBJECT VALUES {rows}; \
         ALTER TABLE ZOBJECT ADD ZVALUESTRING DEFAULT 'com.apple.Terminal'"
        ),
    );
    assert!(
        home.run(&["import", SCREEN_TIME]).starts_with("screen-time: 11 minutes at the screen")
    );

    let span = |status: &str, time| json!({"timestamp": rfc3339(time), "duration": 120.5, "data": {"status": status}});
    let afk = json!({"type": "afkstatus", "events": [span("not-afk", NINE - 600), span("afk", NINE - 300)]});
    let windows = json!({"type": "currentwindow", "events": [span("not-afk", NINE - 900)]});
    home.write(
        "export.json",
        format!("\u{feff}{:#}", json!({"buckets": {"afk": afk, "windows": windows}})),
    );
    assert!(
        home.run(&["import", "export.json"]).starts_with("activitywatch: 3 minutes at the screen")
    );
    assert_eq!(home.journal().matches(" here").count(), 14);
    home.write("export.json", r#"{"buckets": 1}"#);
    assert!(
        String::from_utf8(home.output(&["import", "export.json"], "").stdout)
            .unwrap()
            .contains("cannot read export.json")
    );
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
