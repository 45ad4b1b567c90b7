//! The journal as an editor saves it, or a restore leaves it.

use std::os::unix::fs::MetadataExt;

use super::import::{DAY, total, zsh};
use crate::support::{BINARY, Home, NINE, in_repository};

const MONDAY: &str = ".canary/journal/2026-03-09";

fn command(time: i64) -> String {
    format!("{time} 0 command 5 id=5f1c09ae")
}

#[test]
fn a_whole_last_line_counts_without_its_newline() {
    for days_later in [0, 2] {
        let mut home = Home::new();
        home.write(MONDAY, format!("{}\n{}", command(NINE - 120), command(NINE - 60)));
        home.now += days_later * DAY;
        assert_eq!(total(&home, "commands"), 2);
    }
}

#[test]
fn a_whole_last_line_outlasts_the_next_one() {
    let home = Home::new();
    home.write(MONDAY, command(NINE - 60));
    assert_eq!(home.today("commands"), 1);
    home.record();
    assert_eq!(home.today("commands"), 2);
}

#[test]
fn a_correction_that_was_cut_short_never_counts() {
    let mut home = Home::new();
    home.write(MONDAY, format!("{NINE} 0 worked 3600 id=1 made=17730"));
    home.now += 2 * DAY;
    assert_eq!(total(&home, "active_minutes"), 0);
}

#[test]
fn a_line_that_was_cut_short_gives_way_when_it_is_written_again() {
    let mut home = Home::new();
    home.now += 2 * DAY;
    home.write("other/journal/2026-03-09", command(NINE) + "\n");
    home.write(MONDAY, command(NINE).trim_end_matches("09ae"));
    home.sh(&format!("mkdir shared; CANARY_HOME=other '{BINARY}' sync ./shared"));
    home.run(&["sync", "./shared"]);
    assert_eq!(total(&home, "commands"), 1);
}

#[test]
fn a_file_that_was_saved_as_utf16_is_named() {
    let home = Home::new();
    let text = format!("\u{feff}{}\n", command(NINE));
    home.write(MONDAY, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(home.failure(&["status"]).contains("2026-03-09: it is UTF-16"));
}

fn is_private(home: &Home, path: &str) -> bool {
    home.path(path).metadata().unwrap().mode() & 0o077 == 0
}

#[test]
fn the_manuals_way_to_restore_loses_no_line_and_shows_nobody_else() {
    let page = std::fs::read_to_string(in_repository("docs/scripting.md")).unwrap();
    let (_, section) = page.split_once("## Backing up").unwrap();
    let recipe = section.split("```").nth(1).unwrap().trim_start_matches("sh");
    let home = Home::new();
    for time in [NINE - 120, NINE - 60] {
        home.write("backup/journal/2026-03-09", command(time));
        home.sh(&format!("umask 022; canary() {{ :; }}{recipe}"));
    }
    assert!([".canary", ".canary/journal", MONDAY].iter().all(|path| is_private(&home, path)));
    assert_eq!(home.today("commands"), 2);
}

#[test]
fn a_journal_that_was_copied_in_is_made_private() {
    for command in ["status", "setup zsh", "import"] {
        let home = Home::new();
        home.write(".zsh_history", zsh(NINE));
        home.write(MONDAY, "");
        home.sh("chmod -R go+rX .canary");
        home.run(&command.split(' ').collect::<Vec<_>>());
        assert!(is_private(&home, ".canary/journal") && is_private(&home, MONDAY), "{command}");
    }
}
