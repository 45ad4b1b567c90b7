//! `canary forget`.

use std::ops::Range;
use std::path::PathBuf;

use serde_json::json;

use crate::shells::Terminal;
use crate::support::transcript::{answer, turn};
use crate::support::{Home, NINE, files_below};

const DAY: i64 = 86_400;
const FORGET: [&str; 4] = ["forget", "--before", "2026-03-10", "--yes"];

/// A Sunday from version 1, a Monday that runs on to five in the morning, and Tuesday's noon.
fn lived_in() -> Home {
    let mut home = Home::new();
    home.write(".canary/history", "20520 90\n");
    home.write(".canary/v1/journal/20520", format!("{} 0 command 5\n", NINE - DAY));
    home.now = NINE + 16 * 3600;
    home.work(240);
    home.now = NINE + DAY + 3 * 3600;
    home.work(20);
    home
}

#[test]
fn earlier_days_go_whole_with_the_old_files_and_all_else_stays() {
    let home = lived_in();
    let theirs = [".canary/cache/theirs", ".canary/chrono/theirs"];
    assert_eq!(home.column("commands"), json!([1, 61, 6]));
    theirs.iter().for_each(|file| home.write(file, ""));
    home.append(".canary/journal/2026-03-10", format!("{} 0 nap\n", home.now));

    assert_eq!(home.run(&FORGET), "every day before 2026-03-10 is deleted from this machine\n");
    assert_eq!(home.fingerprint(".canary/cache").len(), 1);
    assert_eq!((home.column("commands"), &home.status()["terms"]["debt"]), (json!([6]), &json!(0)));
    assert_eq!((home.journal().lines().count(), home.journal().contains("nap")), (7, true));
    assert!(!home.path(".canary/v1").exists() && !home.path(".canary/history").exists());
    assert!(theirs.iter().all(|file| home.path(file).exists()));
}

#[test]
fn nothing_brings_a_forgotten_time_back() {
    let home = lived_in();
    home.run(&FORGET);
    home.run(&["forget", "--before", "2026-01-01", "--yes"]);
    home.write("t", turn(NINE, "old") + &turn(home.now - 600, "new"));
    home.refresh("t");
    assert_eq!(home.column("turns"), json!([1]));
    assert!(home.failure(&["worked", "9-10", "--day", "yesterday"]).contains("has been forgotten"));
}

#[test]
fn it_asks_first_and_takes_no_day_that_has_yet_to_come() {
    let home = lived_in();
    let journal = home.journal();
    assert!(home.failure(&FORGET[..3]).contains("on a terminal, or --yes"));
    assert!(home.failure(&["forget", "--before", "2026-03-11", "--yes"]).contains("yet to come"));
    for (answer, outcome) in [("\r", "nothing was deleted"), ("Y\r", "is deleted")] {
        assert_eq!(home.journal(), journal);
        let mut terminal = Terminal::script(&home, "$0 forget --before today");
        terminal.wait_until("the question", |screen| screen.contains("[y/N]"));
        terminal.send(answer);
        assert!(terminal.last_screen().contains(outcome));
    }
    assert_eq!(home.column("commands"), json!([6]));
}

#[test]
fn a_file_that_cannot_be_rewritten_is_named_and_left_whole() {
    let home = lived_in();
    home.write(".canary/journal/2026-03-10.draft/in-the-way", "");
    let before = home.read(".canary/journal/2026-03-10");
    assert!(home.failure(&FORGET).contains("cannot write ~/.canary/journal/2026-03-10"));
    assert_eq!(home.read(".canary/journal/2026-03-10"), before);
}

#[test]
#[cfg(target_os = "linux")]
fn an_old_file_that_cannot_be_deleted_is_named() {
    let home = lived_in();
    let mut strace = home.command("strace");
    strace.args("-o /dev/null -e trace=/^unlink -e inject=/^unlink:error=EACCES".split(' '));
    strace.arg(crate::support::BINARY).args(["forget", "--before", "2026-01-01", "--yes"]);
    let stderr = String::from_utf8(strace.output().unwrap().stderr).unwrap();
    assert!(stderr.contains("cannot delete") && stderr.contains("v1/journal/20520"), "{stderr}");
}

#[test]
fn time_that_is_struck_out_stays_so_when_the_evening_before_is_forgotten() {
    let mut home = Home::new();
    home.now = NINE + DAY - 4 * 3600;
    home.work(60);
    home.now = NINE + DAY + 3 * 3600;
    home.work(20);
    home.run(&["rested", "23:00-06:30", "--day", "yesterday"]);
    home.run(&FORGET);
    assert_eq!(home.column("active_minutes"), json!([20]));
    assert!(
        home.run(&["undo"]).contains("rested from 04:00 to 06:30 on Tue 10 Mar\": 1h00 gained")
    );
}

/// Lists the files of the state folder that hold this text, or a Unix time in this range.
fn files_that_tell_of(home: &Home, text: &str, times: Range<i64>) -> Vec<PathBuf> {
    let mut files = files_below(&home.path(".canary"));
    files.retain(|file| {
        let contents = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
        let mut numbers = contents.split(|letter: char| !letter.is_ascii_digit());
        contents.contains(text)
            || numbers.any(|number| number.parse().is_ok_and(|time| times.contains(&time)))
    });
    files
}

#[test]
fn no_file_holds_a_time_or_a_folder_of_the_forgotten_work() {
    let mut home = Home::new();
    home.use_every_feature();
    let monday = NINE - 3600..NINE + DAY / 2;
    assert!(files_that_tell_of(&home, "acme", monday.clone()).len() > 4);

    home.now = NINE + 30 * DAY;
    home.run(&["forget", "--before", "today", "--yes"]);
    assert_eq!(files_that_tell_of(&home, "acme", monday), [] as [PathBuf; 0]);
}

#[test]
fn time_spent_disabled_stays_out_of_the_days_that_are_kept() {
    let mut home = Home::new();
    home.run(&["config", "disabled", "on"]);
    home.now = NINE + DAY;
    home.run(&["config", "disabled", "off"]);
    home.run(&FORGET);
    assert!(!home.read(".canary/local/disabled").contains(&NINE.to_string()));

    home.now += 600;
    home.write("t", turn(NINE + DAY - 600, "unseen") + &turn(home.now - 60, "seen"));
    home.refresh("t");
    assert_eq!(home.column("turns"), json!([1]));
}

#[test]
fn a_session_that_is_still_disabled_stays_so() {
    let mut home = Home::new();
    home.write("t", "");
    home.set("CANARY_DISABLED", "1").refresh("t");
    home.now = NINE + DAY;
    home.unset("CANARY_DISABLED").run(&FORGET);

    home.write("t", turn(home.now, "unseen"));
    home.now += 30;
    home.set("CANARY_DISABLED", "1").refresh("t");
    home.now += 120;
    home.unset("CANARY_DISABLED").refresh("t");
    assert_eq!(home.journal(), "");
}

#[test]
fn a_session_that_is_still_in_use_is_not_read_again() {
    let mut home = Home::new();
    home.now = NINE + DAY;
    home.write("t", turn(home.now, "kept"));
    home.refresh("t");
    let journal = home.journal();
    home.run(&FORGET);
    home.set("TZ", "Etc/GMT+8").refresh("t");
    assert_eq!(home.journal(), journal);
}

#[test]
fn a_session_that_is_still_in_use_loses_its_earlier_times() {
    let mut home = Home::new();
    let forgotten = turn(NINE - 5, "prompt") + &answer(NINE, "answer", "done");
    home.write("t", &forgotten);
    home.refresh("t");
    home.now = NINE + DAY;
    home.write("t", forgotten + &turn(home.now, "kept"));
    home.refresh("t");
    let sessions = files_below(&home.path(".canary/local/cursors"));
    std::fs::copy(&sessions[0], sessions[0].with_extension("draft")).unwrap();

    home.run(&FORGET);
    assert_eq!(files_below(&home.path(".canary/local/cursors")), sessions);
    assert_eq!(files_that_tell_of(&home, "acme", NINE..NINE + DAY / 2), [] as [PathBuf; 0]);
}

#[test]
fn a_sessions_file_that_cannot_be_deleted_is_named() {
    let home = lived_in();
    home.write(".canary/local/cursors/odd/file", "");
    assert!(home.failure(&FORGET).contains("cursors/odd"));
}

#[test]
fn the_notes_of_setup_and_of_a_projects_history_tell_nothing_of_the_forgotten_days() {
    let mut home = Home::new();
    home.set("SHELL", "/bin/zsh").run(&["setup"]);
    home.set("HISTFILE", "/clients/acme/history").run(&["prompt"]);
    home.now += DAY;
    home.run(&FORGET);
    assert_eq!(files_that_tell_of(&home, "acme", NINE..NINE + 3600), [] as [PathBuf; 0]);
}

#[test]
fn drafts_damaged_files_and_misplaced_lines_tell_nothing_of_the_forgotten_days() {
    let home = lived_in();
    for file in ["journal/2026-03-09.draft", "journal/2026-03-12", "local/disabled", "local/wiring"]
    {
        home.write(&format!(".canary/{file}"), format!("{NINE} 0 here"));
    }
    home.run(&FORGET);
    assert_eq!(files_that_tell_of(&home, "acme", NINE..NINE + 1), [] as [PathBuf; 0]);
}

#[test]
fn a_kept_line_with_no_newline_stays() {
    let home = lived_in();
    home.append(".canary/journal/2026-03-10", format!("{} 0 command 5 id=5f1c09ae", home.now));
    home.run(&FORGET);
    assert_eq!(home.column("commands"), json!([7]));
}

#[test]
#[cfg(target_os = "linux")]
fn what_cannot_be_listed_rewritten_or_deleted_is_named() {
    for (path, calls) in [
        ("local", "getdents64"),
        ("local/cursors", "getdents64"),
        ("v1/journal", "getdents64"),
        ("local/hook-start.draft", "write"),
        ("journal/2026-03-09.draft", "/^unlink"),
    ] {
        let home = lived_in();
        home.write(".canary/local/cursors/0123456789abcdef", "");
        home.write(".canary/journal/2026-03-09.draft", "");
        let mut strace = home.command("strace");
        strace.args(["-o", "/dev/null", "-e", &format!("inject={calls}:error=EIO"), "-P"]);
        strace.arg(home.path(&format!(".canary/{path}"))).arg(crate::support::BINARY);
        let output = strace.args(FORGET).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && stderr.contains("os error 5"), "{path}: {stderr}");
    }
}
