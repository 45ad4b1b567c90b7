//! `--help` among a hook's arguments.

use crate::support::Home;

#[test]
fn help_anywhere_among_a_hooks_arguments_records_nothing() {
    let home = Home::new();
    for call in [
        "here --call",
        "here --nonsense",
        "touch now",
        "prompt --ran-for 3 --length 5",
        "prompt --ran-for",
        "statusline extra",
        "hook claude",
        "line --format {score}",
        "record",
    ] {
        let words: Vec<&str> = call.split(' ').collect();
        for flag in ["--help", "-h"] {
            let help = home.run(&[&words[..], &[flag]].concat());
            assert_eq!(help, home.run(&["help", words[0]]), "{call} {flag}");
        }
    }
    assert!(!home.path(".canary").exists());
}

#[test]
fn help_within_a_recorded_command_is_text() {
    let home = Home::new();
    assert_eq!(home.run(&["record", "ls", "--help"]), "");
    assert_eq!(home.run(&["record", "--", "-h"]), "");
    assert_eq!(home.today("commands"), 2);
}

#[test]
fn a_hook_still_draws_after_a_bad_argument() {
    let home = Home::new();
    let frame = home.run(&["prompt"]);
    assert_eq!(home.run(&["prompt", "--nonsense", "--ran-for", "soon", "--length"]), frame);
    assert!(!frame.is_empty());
}
