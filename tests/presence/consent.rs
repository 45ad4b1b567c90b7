//! What setup asks before the watcher senses a desktop.

use super::doctors_word_on;
use super::windows::wsl;
use crate::shells::Terminal;
use crate::support::Home;

const QUESTION: &str = "[Y/n]";

/// Its clock is fake, so setup starts no watcher.
pub fn with_desktop() -> Home {
    let mut home = Home::new();
    home.set("DISPLAY", ":59000").set("SHELL", "/bin/zsh");
    home
}

/// Runs setup as the installer does, with nothing on its standard input, and types the keys.
fn answering(home: &Home, question: &str, keys: &str) -> String {
    let mut terminal = Terminal::script(home, "$0 setup --no-import </dev/null");
    terminal.wait_until("the question", |screen| screen.ends_with(question));
    terminal.send(keys);
    terminal.last_screen().replace('\n', "")
}

fn config(home: &Home) -> String {
    home.read(".canary/config").replace("CANARY_", "").replace('\n', " ")
}

#[test]
fn on_a_first_install_the_answer_is_for_the_whole_watcher() {
    for (keys, expected) in [
        ("\r", "PRESENCE=watch PROGRAMS=on "),
        ("maybe\r YES\r", "PRESENCE=watch PROGRAMS=on "),
        ("n\r", "PRESENCE=off "),
    ] {
        let home = with_desktop();
        let said = answering(&home, QUESTION, keys);
        assert_eq!(said.matches("never sees a title").count(), 1, "{said}");
        assert_eq!(config(&home), expected);
        assert_eq!(home.path(".config/autostart").exists(), expected.contains("watch"));
    }
}

#[test]
fn where_the_watcher_ran_already_a_no_is_for_the_programs_alone() {
    let home = with_desktop();
    home.write(".canary/config", "PRESENCE=watch\n");
    assert!(answering(&home, QUESTION, "no\r").contains("Telling work from play is new"));
    assert_eq!(config(&home), "PRESENCE=watch PROGRAMS=off ");
}

#[test]
fn a_first_install_asks_even_if_programs_are_already_refused() {
    let home = with_desktop();
    home.write(".canary/config", "PROGRAMS=off\n");
    assert!(!answering(&home, QUESTION, "n\r").contains("work or play"));
    assert_eq!(config(&home), "PROGRAMS=off PRESENCE=off ");
}

#[test]
fn a_key_from_before_the_question_is_no_answer() {
    let home = with_desktop();
    let mut terminal =
        Terminal::script(&home, "echo building; until [ -e typed ]; do sleep 0.1; done; $0 setup");
    terminal.wait_until("its start", |screen| screen.ends_with("building"));
    terminal.send("y\r");
    terminal.wait_until("its echo", |screen| screen.ends_with('y'));
    home.write("typed", "");
    terminal.wait_until("the question", |screen| screen.ends_with(QUESTION));
    terminal.send("n\r");
    terminal.last_screen();
    assert_eq!(config(&home), "PRESENCE=off ");
}

#[test]
fn it_asks_once_and_a_deleted_setting_stays_deleted() {
    let home = with_desktop();
    answering(&home, QUESTION, "y\r");
    home.run(&["config", "--unset", "programs"]);
    assert!(!Terminal::script(&home, "$0 setup").last_screen().contains(QUESTION));
    assert_eq!(config(&home), "PRESENCE=watch ");
}

#[test]
fn with_no_answer_it_goes_on_as_for_yes() {
    let (silent, ended) = (with_desktop(), with_desktop());
    answering(&silent, QUESTION, "");
    answering(&ended, QUESTION, "\x04");
    assert_eq!([config(&silent), config(&ended)], ["PRESENCE=watch PROGRAMS=on "; 2]);
}

#[test]
fn where_it_cannot_ask_it_says_what_is_sensed() {
    for script in ["$0 setup | cat", "set -m; $0 setup & wait", "DISPLAY= $0 setup"] {
        let home = with_desktop();
        let said = Terminal::script(&home, script).last_screen().replace('\n', "");
        assert!(!said.contains(QUESTION) && said.contains("for work or play"), "{script}: {said}");
        assert_eq!(config(&home), "PRESENCE=watch PROGRAMS=on ");
    }
}

#[test]
fn ctrl_c_at_the_question_leaves_nothing_changed() {
    let home = with_desktop();
    let mut terminal = Terminal::script(&home, "trap : INT; $0 setup");
    terminal.wait_until("the question", |screen| screen.ends_with(QUESTION));
    terminal.send("\x03");
    terminal.last_screen();
    assert!(!home.path(".zshrc").exists() && config(&home).is_empty());
}

#[test]
fn on_wsl_powershell_needs_a_typed_yes() {
    for (keys, expected) in [("y\r", "on\n"), ("\r", "off\n"), ("\x04", "off\n")] {
        let mut home = wsl("");
        home.unset("CANARY_NOW");
        assert!(answering(&home, "Run PowerShell for it? [y/N]", keys).contains("antivirus"));
        assert_eq!(home.run(&["config", "windows"]), expected);
        assert!(!home.path(".config/autostart").exists());
        assert!(doctors_word_on(&home, "login").starts_with("passed"));
    }
}
