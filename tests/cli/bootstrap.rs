//! `canary chrono --bootstrap`.

use crate::support::{Home, NINE};

/// The second source is a phone.
const TABLES: &str = "CREATE TABLE ZOBJECT (ZSTREAMNAME, ZSTARTDATE, ZSOURCE); \
    CREATE TABLE ZSOURCE (Z_PK, ZDEVICEID); INSERT INTO ZSOURCE VALUES (1, NULL), (2, 'phone');";
const SCREEN_TIME: &str = "Library/Application Support/Knowledge/knowledgeC.db";

/// Ten past this hour on each of the last so many days.
fn daily(hour: i64, days: i64, line: impl Fn(i64) -> String) -> String {
    (1..=days).map(|ago| line(NINE + (hour - 9) * 3600 + 600 - ago * 86_400)).collect()
}

#[test]
fn every_source_is_named_and_counts_by_its_share_of_days() {
    let home = Home::new();
    home.write(".zshenv", "ZDOTDIR=~/dots");
    home.write(
        "dots/.zsh_history",
        [daily(16, 60, |it| format!(": {it}:0;secret\n")).as_bytes(), b"\x83\xff\n"].concat(),
    );
    home.write(
        ".bash_history",
        daily(18, 14, |it| format!("#{it}\nls\n#{}\nls\n# {it}\n", it + 1)),
    );
    home.write(
        ".local/share/fish/fish_history",
        daily(20, 7, |it| format!("- cmd: ls\n  when: {it}\n")),
    );
    home.write(".claude/history.jsonl", daily(22, 28, |it| format!("{{\"timestamp\":{it}000}}\n")));
    home.write(SCREEN_TIME, "");
    let rows = daily(23, 21, |it| {
        let apple = it - 978_307_200;
        format!(
            "INSERT INTO ZOBJECT VALUES ('/app/usage', {apple}.5, 1), ('/app/usage', {apple} - 30000, 2), \
             ('/display/isBacklit', {apple} - 40000, NULL);"
        )
    });
    let table = format!("{TABLES} {rows}");
    assert!(home.command("sqlite3").args([SCREEN_TIME, &table]).status().unwrap().success());
    let database = home.fingerprint("Library");

    let said = home.run(&["chrono", "--bootstrap"]);
    for source in [
        ".zsh_history: 28 ",
        ".bash_history: 28 ",
        "fish_history: 7 ",
        "history.jsonl: 28 ",
        "C.db: 21 ",
    ] {
        assert!(said.contains(source), "{said}");
    }
    let hours = format!("decayed=2026-03-09 hours={}256,0,128,0,64,0,256,192\n", "0,".repeat(16));
    assert!(home.journal().contains(&hours), "{}", home.journal());
    assert!(said.ends_with(&home.run(&["chrono"])) && said.contains("+5 h, learned"));
    assert_eq!(home.fingerprint("Library"), database);
}

#[test]
fn too_little_evidence_leaves_the_body_clock_alone() {
    let mut home = Home::new();
    home.write("mine", daily(16, 28, |it| format!("#{it}\n")));
    home.write(SCREEN_TIME, "locked, as far as sqlite3 can tell");
    let said = home.set("HISTFILE", "mine").run(&["chrono", "--bootstrap"]);
    assert!(
        said.contains("mine: 28 ")
            && said.contains("Full Disk Access")
            && said.contains("the body clock is unchanged")
    );
    assert!(!home.journal().contains(" clock "));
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
fn the_pace_is_set_at_once_from_commands_however_few_and_never_from_screen_time() {
    let mut home = Home::new();
    home.write(
        ".zsh_history",
        (0..40).map(|n| format!(": {}:0;ls\n", NINE - 3600 + n)).collect::<String>(),
    );
    home.write(SCREEN_TIME, "");
    let row = format!("INSERT INTO ZOBJECT VALUES ('/app/usage', {}, NULL)", NINE - 978_400_000);
    let table = format!("{TABLES} {row}");
    assert!(home.command("sqlite3").args([SCREEN_TIME, &table]).status().unwrap().success());
    home.work(200);
    assert_eq!(home.status()["terms"]["actions"], 25);
    assert!(
        home.run(&["chrono", "--bootstrap"])
            .contains("your pace is 40 commands or prompts an hour")
    );
    assert_eq!((home.status()["pace"]["actions"].as_f64(), home.today("peak")), (Some(0.1), 62));
    assert!(!home.journal().contains(" clock "));
}

#[test]
fn a_pace_that_cannot_be_stored_is_named() {
    let home = Home::new();
    home.write(".bash_history", format!("#{NINE}\n"));
    home.link(".canary/journal/2026-03-09", "nowhere/file");
    assert!(home.failure(&["chrono", "--bootstrap"]).contains("cannot write ~/.canary/journal/"));
}

#[test]
fn of_atuins_history_only_what_the_person_ran_on_this_machine_counts() {
    let mut home = Home::new();
    home.write(".local/share/atuin/history.db", "");
    let found_after = |home: &Home, change: &str| {
        home.sh(&format!("sqlite3 .local/share/atuin/history.db \"{change}\""));
        let said = home.run(&["chrono", "--bootstrap"]);
        said.split("history.db: ").nth(1).unwrap().split(' ').next().unwrap().to_owned()
    };
    let row = |ago: i64, host: &str| format!("({}000000000, '{host}:me')", NINE - ago);
    let rows = [
        row(1, "$(uname -n)"),
        row(2, "$(uname -n)"),
        row(3, "far.local"),
        row(9_000_000, "$(uname -n)"),
    ];
    let table = format!(
        "CREATE TABLE history (timestamp, hostname); INSERT INTO history VALUES {}",
        rows.join(",")
    );
    assert_eq!(found_after(&home, &table), "2");
    let authors =
        "ALTER TABLE history ADD author; UPDATE history SET author = iif(rowid = 1, 'codex', 'me')";
    assert_eq!(found_after(&home, authors), "1");
    assert_eq!(found_after(home.set("ATUIN_HOST_NAME", "near"), "SELECT 1"), "0");
    assert_eq!(found_after(home.set("ATUIN_HOST_NAME", "Far"), "SELECT 1"), "1");
}
