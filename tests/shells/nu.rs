//! What only nushell needs. A test that runs the real one is named `nushell`, by which `ci/test`
//! can leave it out.

use assert_cmd::assert::OutputAssertExt;

use super::{BIRD, Flavour, PROMPT, Shell};
use crate::support::{BINARY, Home, NINE};

in_shells!([nushell]:
    setup_wires_a_binary_at_any_path,
    the_hook_outlasts_a_config_that_replaces_every_hook,
    a_shell_starts_silently_without_the_binary,
    a_script_that_it_refuses_is_one_error,
    a_saved_script_draws_one_bird,
    a_failing_binary_leaves_the_exit_status,
    the_environment_gains_nothing_that_a_child_sees,
    a_nested_shell_has_a_bird_of_its_own,
    a_command_of_several_lines_counts_once_with_its_whole_length,
    a_command_that_it_cannot_parse_still_gets_a_bird,
    a_hook_on_a_change_of_folder_keeps_running,
    every_form_of_key_binding_is_read,
    a_command_is_completed,
    help_is_still_canarys_own,
    the_history_that_it_writes_is_imported,
);

const DATA: &str =
    if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
const HISTORY: &str = "config/nushell/history.sqlite3";

fn wired_file() -> String {
    format!("{DATA}/nushell/vendor/autoload/canary.nu")
}

/// Makes a home whose login shell is nushell, and runs setup from a link at this path.
fn set_up_from(binary: &str) -> Home {
    let mut home = Home::new();
    home.set("SHELL", "/opt/bin/nu").write(Flavour::Nu.rc_file(), Flavour::Nu.plain_prompt());
    home.link(binary, BINARY);
    home.command(home.path(binary)).args(["setup", "shell"]).assert().success();
    home
}

fn doctors_word(home: &Home) -> String {
    let report = String::from_utf8(home.output(&["doctor"], "").stdout).unwrap();
    report.lines().find(|row| row.contains("shell-hook")).unwrap().into()
}

fn setup_wires_a_binary_at_any_path(flavour: Flavour) {
    let odd = r#"it's a "$(touch owned)" (touch owned) `path` \ '# [*] {é}!/canary"#;
    let outside = Home::new();
    for binary in ["my tools/canary", odd, outside.path(odd).to_str().unwrap()] {
        let shell = Shell::open(set_up_from(binary), flavour);
        assert_eq!(shell.screen(), format!("{BIRD}\n{PROMPT}"), "{binary}");
        assert!(!shell.home.path("owned").exists());
    }
}

fn the_hook_outlasts_a_config_that_replaces_every_hook(flavour: Flavour) {
    let home = set_up_from("bin/canary");
    home.append(flavour.rc_file(), "\n$env.config = {show_banner: false, hooks: {pre_prompt: []}}");
    assert_eq!(Shell::open(home, flavour).run("cd /"), BIRD);
}

fn a_shell_starts_silently_without_the_binary(flavour: Flavour) {
    let home = set_up_from("bin/canary");
    home.sh("rm bin/canary");
    let mut shell = Shell::open(home, flavour);
    assert_eq!(shell.screen(), PROMPT);
    assert_eq!(shell.run("$env.LAST_EXIT_CODE"), "0");

    shell.home.write_script("bin/canary", "echo half a; echo oops >&2; exit 9");
    assert_eq!(Shell::open(shell.home, flavour).screen(), PROMPT);
}

fn a_script_that_it_refuses_is_one_error(flavour: Flavour) {
    let home = set_up_from("bin/canary");
    home.sh("rm bin/canary");
    home.write_script("bin/canary", "echo 'let ='");
    let mut shell = Shell::open(home, flavour);
    assert!(shell.screen().contains("Error"), "{}", shell.screen());
    assert_eq!(shell.run("true"), "");
}

fn a_saved_script_draws_one_bird(flavour: Flavour) {
    let mut shell = Shell::start(flavour, &[&flavour.load("canary init")]);
    assert_eq!(shell.screen(), format!("{BIRD}\n{PROMPT}"));
    assert_eq!((shell.run("true"), shell.commands()), (BIRD.into(), 1));
}

fn a_failing_binary_leaves_the_exit_status(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    shell.home.write_script("broken", "exit 9");
    for binary in ["broken", "missing"] {
        shell.home.link("bin/canary", shell.home.path(binary));
        shell.run("sh -c 'exit 4'");
        assert_eq!(shell.run("$env.LAST_EXIT_CODE"), "4", "{binary}");
    }
}

fn the_environment_gains_nothing_that_a_child_sees(flavour: Flavour) {
    let mut shell = Shell::start(flavour, &[]);
    let list = "env | cut -d= -f1 | ^sort | save";
    shell.run(&format!("{list} before"));
    shell.run(&flavour.init());
    assert_eq!(shell.run(&format!("{list} after")), BIRD);
    assert!(shell.home.read("before").contains("PATH"));
    assert_eq!(shell.home.read("after"), shell.home.read("before"));
}

fn a_nested_shell_has_a_bird_of_its_own(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    assert_eq!([shell.run("^$nu.current-exe"), shell.run("true")], [BIRD; 2]);
}

fn a_command_of_several_lines_counts_once_with_its_whole_length(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    shell.run("do {\rtrue\r}");
    assert_eq!(shell.commands(), 1);
    assert!(shell.home.journal().contains("command 11 "), "{}", shell.home.journal());
}

fn a_command_that_it_cannot_parse_still_gets_a_bird(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    assert!(shell.output_of("true && true").contains("Error"));
    assert_eq!(shell.commands(), 1);
}

/// zoxide's hook has this form.
fn a_hook_on_a_change_of_folder_keeps_running(flavour: Flavour) {
    let note =
        "$env.config.hooks.env_change.PWD = [{code: {|_, folder| $folder | save -f ~/seen }}]";
    let mut shell = Shell::start(flavour, &[note, &flavour.init()]);
    assert_eq!((shell.run("cd /"), shell.home.read("seen")), (BIRD.into(), "/".into()));
}

fn every_form_of_key_binding_is_read(flavour: Flavour) {
    let bindings = "let touch = {|name| {send: executehostcommand, cmd: $'touch ($name)'} }
        $env.config.keybindings ++= [[modifier keycode mode event];
            [control char_y emacs null]
            [control char_g emacs [(do $touch listed)]]
            [control char_t emacs {until: [{send: menuup} (do $touch chosen)]}]]";
    let mut shell = Shell::start(flavour, &[bindings, &flavour.init()]);
    for (key, name) in [("\x07", "listed"), ("\x14", "chosen")] {
        let file = shell.home.path(name);
        shell.terminal.send(key);
        shell.terminal.wait_until(name, |screen| file.exists() && screen.ends_with(PROMPT));
    }
    assert_eq!((shell.run("true"), shell.commands()), (BIRD.into(), 1));
}

fn a_command_is_completed(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    shell.terminal.send("canary avi\t");
    shell.terminal.wait_until("the completion", |screen| screen.ends_with("canary aviary"));
}

fn help_is_still_canarys_own(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    assert!(shell.output_of("canary --help").contains("is the first step"));
    assert!(shell.output_of("canary init -h").contains("Usage: canary init <SHELL>"));
}

fn the_history_that_it_writes_is_imported(flavour: Flavour) {
    let mut home = Home::new();
    home.on_the_real_clock().set("CANARY_PRESENCE", "off");
    let mut shell = Shell::start_in(home, flavour, &["$env.config.history.file_format = 'sqlite'"]);
    shell.run("'é漢 hush' | ignore");
    assert!(shell.home.run(&["import"]).starts_with("nu: 1 command from "));
    let journal = shell.home.journal();
    assert!(journal.contains(" 18") && !journal.contains("hush"), "{journal}");
}

#[test]
fn removal_leaves_no_file_or_folder() {
    let home = set_up_from(".local/bin/canary");
    assert!(home.read(&wired_file()).contains("init nu"));
    home.run(&["setup", "--remove", "nu"]);
    assert!(!home.path(DATA).join("nushell/vendor").exists());
    assert_eq!(home.read(Flavour::Nu.rc_file()), Flavour::Nu.plain_prompt());
}

#[test]
fn setup_follows_the_data_folders_variable() {
    let mut home = Home::new();
    let data = home.path("data");
    home.set("XDG_DATA_HOME", data.display()).run(&["setup", "nu"]);
    assert!(home.read("data/nushell/vendor/autoload/canary.nu").contains("init nu"));
}

#[test]
fn setup_that_is_run_from_it_wires_it_beside_the_login_shell() {
    let mut home = Home::new();
    home.set("SHELL", "/bin/zsh").set("NU_VERSION", "0.111.0").run(&["setup", "shell"]);
    assert!(home.read(".zshrc").contains("init zsh") && home.path(&wired_file()).exists());
    assert!(doctors_word(&home).contains("canary.nu:1"));
}

#[test]
fn setup_adds_nothing_to_the_manuals_line() {
    let mut home = Home::new();
    home.set("SHELL", "nu").link("bin/canary", BINARY);
    home.write(Flavour::Nu.rc_file(), Flavour::Nu.init());
    assert!(doctors_word(&home).starts_with("passed"), "{}", doctors_word(&home));
    assert!(home.run(&["setup", "nu"]).contains("already"));
    assert!(!home.path(&wired_file()).exists());
}

#[test]
fn doctor_sees_that_the_binary_has_gone() {
    let home = set_up_from("my tools/canary");
    assert!(doctors_word(&home).starts_with("passed"), "{}", doctors_word(&home));
    home.sh("rm -r 'my tools'");
    assert!(doctors_word(&home).contains("canary.nu:1 runs a canary which is not there"));
}

#[test]
fn setup_replaces_a_line_whose_binary_has_gone() {
    let home = set_up_from("gone/canary");
    home.sh("rm -r gone");
    home.run(&["setup", "nu"]);
    let lines = home.read(&wired_file());
    assert!(lines.lines().count() == 1 && !lines.contains("gone"), "{lines}");
}

/// Makes a home with a database of two commands, of which one has a time.
fn home_with_history() -> Home {
    let mut home = Home::new();
    let config = home.path("config");
    let start = (NINE - 60) * 1000 + 999;
    home.set("XDG_CONFIG_HOME", config.display()).sh(&format!(
        "mkdir -p config/nushell; sqlite3 {HISTORY} \"
         CREATE TABLE history (command_line, start_timestamp, hostname);
         INSERT INTO history VALUES ('make', {start}, 'box'), ('old', NULL, NULL)\""
    ));
    home
}

#[test]
fn import_says_how_many_rows_have_no_time() {
    let said = home_with_history().run(&["import"]);
    assert!(said.starts_with("nu: 1 command from 9 Mar 2026"), "{said}");
    assert!(said.contains("left out 1 line with no time"), "{said}");
}

#[test]
fn setup_imports_the_database() {
    assert!(home_with_history().run(&["setup"]).contains("nu: 1 command from"));
}

#[test]
fn a_database_that_is_named_is_not_taken_for_atuins() {
    let home = home_with_history();
    home.sh(&format!("mv {HISTORY} backup"));
    assert!(home.run(&["import", "backup"]).starts_with("nu: 1 command from"));
}

#[test]
fn a_history_of_plain_text_gets_advice() {
    let home = home_with_history();
    home.sh(&format!("rm {HISTORY}; echo ls > config/nushell/history.txt"));
    let said = home.run(&["import"]);
    assert!(said.contains("nu: no times found") && said.contains("'sqlite'"), "{said}");
}
