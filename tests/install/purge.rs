//! After `--purge`, a shell that is still open brings nothing back.

use crate::shells::{BIRD, Flavour, Shell};
use crate::support::Home;

in_shells!(
    all: an_open_shell_leaves_the_folder_deleted,
    an_open_shell_that_was_disabled_leaves_the_folder_deleted,
    an_open_shell_counts_again_after_a_new_setup,
    an_open_shell_that_is_given_a_new_folder_makes_it
);

fn purged(flavour: Flavour, settings: &str) -> Shell {
    let home = Home::new();
    home.write(".canary/config", settings);
    let mut shell = Shell::start_in(home, flavour, &[&flavour.init()]);
    shell.run("true");
    shell.home.run(&["uninstall", "--purge"]);
    assert!(!shell.run("true").contains(BIRD));
    shell.run("");
    shell
}

fn an_open_shell_leaves_the_folder_deleted(flavour: Flavour) {
    assert!(!purged(flavour, "").home.path(".canary").exists());
}

fn an_open_shell_that_was_disabled_leaves_the_folder_deleted(flavour: Flavour) {
    assert!(!purged(flavour, "disabled=on").home.path(".canary").exists());
}

fn an_open_shell_counts_again_after_a_new_setup(flavour: Flavour) {
    let mut shell = purged(flavour, "");
    shell.home.run(&["setup", "claude"]);
    assert_eq!((shell.run("true"), shell.commands()), (BIRD.into(), 1));
}

fn an_open_shell_that_is_given_a_new_folder_makes_it(flavour: Flavour) {
    let mut shell = purged(flavour, "");
    shell.run(&flavour.export(&[("CANARY_HOME", shell.home.path("new").to_str().unwrap())]));
    assert!(shell.home.path("new/journal").exists());
}

#[test]
fn a_disabled_prompt_that_asks_for_no_word_gets_none() {
    let home = Home::new();
    home.write(".canary/config", "disabled=on");
    assert_eq!(home.run(&["prompt", "--receipt"]), "");
}
