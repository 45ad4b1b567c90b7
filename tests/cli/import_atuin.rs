//! Importing atuin's database: where it is, which of its times are real, and reading it harmlessly.

use super::import::{sqlite, total};
use crate::support::{Home, NINE};

const DATABASE: &str = ".atuin/data/history.db";
const SECOND: i64 = 1_000_000_000;
const MILLISECOND: i64 = 1_000_000;
const EIGHT: i64 = (NINE - 3600) * SECOND;
const TABLE: &str = "CREATE TABLE IF NOT EXISTS history \
    (timestamp, duration, exit, cwd, command, hostname, author, deleted_at)";

/// Adds rows, numbered `n` from 1. `values` gives the timestamp, duration, exit status and folder.
fn add_rows(home: &Home, database: &str, count: u32, values: &str) {
    let sql = format!(
        "{TABLE}; WITH RECURSIVE row(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM row WHERE n < {count}) \
         INSERT INTO history SELECT {values}, 'ls', 'box:me', 'me', NULL FROM row"
    );
    sqlite(home, database, &sql);
}

fn add_typed_command(home: &Home, database: &str) {
    add_rows(home, database, 1, &format!("{EIGHT} + 123456, 5000, 0, '/work'"));
}

fn finds_one_command(home: &Home) -> bool {
    home.run(&["import", "--dry-run"]).starts_with("atuin: 1 command from")
}

#[test]
fn its_database_is_found_by_its_variables_and_its_config() {
    for (variable, config, database) in [
        ("", "", DATABASE),
        ("", "", ".local/share/atuin/history.db"),
        ("XDG_DATA_HOME", "", "named/atuin/history.db"),
        ("ATUIN_HOME", "", "named/data/history.db"),
        ("ATUIN_DATA_DIR", "", "named/history.db"),
        ("ATUIN_HOME", "named/config.toml", "moved/log.db"),
        ("ATUIN_CONFIG_DIR", "named/config.toml", "moved/log.db"),
        ("", ".atuin/config.toml", "moved/log.db"),
        ("", ".config/atuin/config.toml", "moved/log.db"),
    ] {
        let mut home = Home::new();
        let named = home.path("named");
        let moved = home.path("moved");
        home.set("ELSEWHERE", moved.display());
        if !variable.is_empty() {
            home.set(variable, named.display());
        }
        if !config.is_empty() {
            home.write(config, "db_path = '$ELSEWHERE/log.db'");
        }
        add_typed_command(&home, database);
        assert!(finds_one_command(&home), "{variable} {config} {database}");
    }
}

#[test]
fn times_that_its_importers_invented_or_shifted_are_left_out() {
    for values in [
        format!("{EIGHT} + 129100486 - n * {SECOND}, -1"),
        format!("{EIGHT} + n * {MILLISECOND}, -1"),
        format!("{EIGHT} + n * {SECOND} + n * {MILLISECOND}, 0"),
    ] {
        let home = Home::new();
        add_rows(&home, DATABASE, 2000, &format!("{values}, -1, 'unknown'"));
        let left_out = "left out 2000 commands with a made-up or shifted time";
        assert!(home.run(&["import"]).contains(left_out), "{values}");
        assert_eq!(home.journal(), "");
    }
}

#[test]
fn times_that_its_importers_copied_faithfully_are_taken() {
    let home = Home::new();
    add_rows(&home, DATABASE, 1, &format!("{EIGHT} - {MILLISECOND}, -1, -1, 'unknown'"));
    add_rows(&home, DATABASE, 20, &format!("{EIGHT} + (n - 1) * 60 * {SECOND}, 0, -1, 'unknown'"));
    home.run(&["import"]);
    assert_eq!(total(&home, "commands"), 20);
}

#[test]
fn only_a_known_agents_name_makes_an_author_an_agent() {
    for (author, hostname, is_person) in
        [("sam", "box:deploy", true), ("pi", "box:pi", true), ("codex", "box:me", false)]
    {
        let home = Home::new();
        add_typed_command(&home, DATABASE);
        let change = format!("UPDATE history SET author = '{author}', hostname = '{hostname}'");
        sqlite(&home, DATABASE, &change);
        let said = home.run(&["import"]);
        assert_eq!(said.contains("1 new event"), is_person, "{said}");
        assert_eq!(said.contains("left out 1 command that an agent ran"), !is_person, "{said}");
    }
}

#[test]
fn a_row_that_was_deleted_in_atuin_stays_deleted() {
    let home = Home::new();
    add_typed_command(&home, DATABASE);
    sqlite(&home, DATABASE, "UPDATE history SET deleted_at = 1");
    assert_eq!(home.run(&["import"]), "atuin: nothing of yours to add\n");
}

#[test]
fn a_row_with_no_time_is_counted_as_left_out() {
    let home = Home::new();
    add_rows(&home, DATABASE, 1, "NULL, 1, 0, '/work'");
    assert!(home.run(&["import"]).contains("left out 1 impossible time"));
}

#[test]
fn its_commands_from_after_setup_are_left_out() {
    let mut home = Home::new();
    home.now = NINE - 7200;
    home.run(&["setup", "zsh"]);
    add_typed_command(&home, DATABASE);
    home.now = NINE;
    assert!(home.run(&["import"]).contains("0 new events; left out 1 event from after canary"));
}

#[test]
fn a_database_with_a_log_is_read_whole_and_nothing_is_left_beside_it() {
    let name = "odd ?#%20 name/history.db";
    for endings in [&[""][..], &["", "-wal"], &["", "-wal", "-shm"]] {
        let home = Home::new();
        home.write(name, "");
        // The copies are made while the row is still in the log, unless the log is to be left out.
        let mut script = format!(
            "PRAGMA journal_mode = WAL; {TABLE}; INSERT INTO history (timestamp, command) VALUES ({EIGHT}, 'ls');\n"
        );
        if endings == [""] {
            script += "PRAGMA wal_checkpoint;\n";
        }
        for ending in endings {
            script += &format!(
                ".system cp live{ending} odd*/ && cd odd* && mv live{ending} history.db{ending}\n"
            );
        }
        home.write("script", script);
        home.sh("sqlite3 live < script");

        assert!(home.run(&["import", name]).starts_with("atuin: 1 command"), "{endings:?}");
        assert_eq!(home.fingerprint("odd ?#%20 name").len(), endings.len());
    }
}

#[test]
fn a_database_that_cannot_be_copied_is_named() {
    let home = Home::new();
    add_typed_command(&home, DATABASE);
    home.write(&format!("{DATABASE}-wal/in the way"), "");
    assert!(home.run(&["import"]).starts_with("atuin: cannot read"));
}

#[test]
fn another_programs_database_is_no_history() {
    let home = Home::new();
    sqlite(&home, "other.db", "CREATE TABLE hosts (hostname)");
    assert!(home.failure(&["import", "other.db"]).contains("no history with times"));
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
