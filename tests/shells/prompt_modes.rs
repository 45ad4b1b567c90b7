//! CANARY_PROMPT. `always` is what every other test here runs under.

use super::{BIRD, Flavour, PROMPT, Shell};
use crate::support::{Home, NINE};

in_shells!(all:
    change_draws_at_first_after_a_break_and_in_a_new_band,
    variable_exports_one_row_until_another_mode_is_chosen,
    off_draws_nothing_and_still_counts,
);

fn shell_with(mode: &str, flavour: Flavour) -> Shell {
    let home = Home::new();
    home.run(&["config", "prompt", mode]);
    Shell::start_in(home, flavour, &[&flavour.init()])
}

fn at_minute(shell: &mut Shell, flavour: Flavour, minute: i64) -> String {
    shell.home.now = NINE + 60 * minute;
    shell.run(&flavour.export(&[("CANARY_NOW", &shell.home.now.to_string())]))
}

fn change_draws_at_first_after_a_break_and_in_a_new_band(flavour: Flavour) {
    let mut shell = shell_with("change", flavour);
    assert_eq!(shell.screen(), format!("{BIRD}\n{PROMPT}"));
    let drawn = [1, 5, 20, 26, 27].map(|minute| at_minute(&mut shell, flavour, minute));
    assert_eq!(drawn, ["", "", BIRD, BIRD, ""]);

    shell.home.work(60);
    let drawn = [87, 88].map(|minute| at_minute(&mut shell, flavour, minute));
    assert_eq!(drawn, [" ▗███▖\n▐ ^ ▌>  ♪", ""]);
}

fn variable_exports_one_row_until_another_mode_is_chosen(flavour: Flavour) {
    let mut shell = shell_with("variable", flavour);
    assert_eq!(shell.screen(), PROMPT);
    assert_eq!(shell.run("printenv CANARY_BIRD"), "▐ O ▌>  ♪");
    shell.home.run(&["config", "--unset", "prompt"]);
    assert_eq!(shell.run("true"), BIRD);
    assert_eq!(shell.output_of("printenv CANARY_BIRD"), "");
    assert_eq!(shell.commands(), 3);
}

fn off_draws_nothing_and_still_counts(flavour: Flavour) {
    let mut shell = shell_with("off", flavour);
    assert_eq!(shell.run("printenv CANARY_BIRD"), "");
    assert_eq!((shell.birds(), shell.commands()), (0, 1));
}

#[test]
fn change_draws_for_a_line_and_a_prompt_that_nobody_sees_saves_it() {
    let mut home = Home::new();
    home.work(400);
    home.unset("CANARY_QUIET").set("CANARY_PROMPT", "change");
    let showed = format!("dead:{}", home.now);
    // The word ends with the state folder's key.
    let prompt = |more: &[&str]| {
        let reply = home.run(&[&["prompt", "--showed", &showed], more].concat());
        let (shown, rest) = reply.split_once('@').unwrap();
        shown.to_owned() + rest.trim_start_matches(|digit: char| digit.is_ascii_hexdigit())
    };
    assert_eq!(prompt(&["--unseen"]), format!("{showed}\n"));
    assert!(prompt(&[]).contains('⌐'));
    assert_eq!(prompt(&[]), format!("{showed}\n"));
}

#[test]
fn zsh_completes_a_command_with_nothing_installed_but_the_hook() {
    let mut shell =
        Shell::start(Flavour::Zsh, &["autoload compinit; compinit -uD", &Flavour::Zsh.init()]);
    shell.terminal.send("canary avi\t");
    shell.terminal.wait_until("the completion", |screen| screen.ends_with("canary aviary"));
}
