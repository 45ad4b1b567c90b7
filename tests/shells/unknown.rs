//! A shell that canary has no hook for gets the manual's recipe, and no advice meant for another.

use crate::support::{BINARY, Home, in_repository};

const RECIPE: &str =
    "run `canary record -- TEXT` after each command and `canary prompt` before each prompt";

fn home() -> Home {
    let mut home = Home::new();
    home.set("SHELL", "/bin/tcsh");
    home
}

fn install(home: &Home) -> String {
    let mut installer = home.command("sh");
    installer.arg(in_repository("install.sh")).args(["--binary", BINARY]);
    String::from_utf8(installer.output().unwrap().stdout).unwrap()
}

#[track_caller]
fn assert_gives_only_the_recipe(said: &str) {
    assert!(said.contains("canary has no hook for tcsh") && said.contains(RECIPE), "{said}");
    assert!(!said.contains("zsh") && !said.contains("new shell"), "{said}");
}

#[test]
fn the_manual_has_the_recipe() {
    assert!(std::fs::read_to_string(in_repository("docs/install.md")).unwrap().contains(RECIPE));
}

#[test]
fn setup_gives_the_recipe() {
    assert_gives_only_the_recipe(&home().run(&["setup"]));
}

#[test]
fn doctor_gives_the_recipe() {
    let report = home().output(&["doctor", "--json"], "").stdout;
    assert_gives_only_the_recipe(&String::from_utf8(report).unwrap());
}

#[test]
fn doctor_passes_once_the_recipe_is_followed() {
    let home = home();
    home.record();
    let report = String::from_utf8(home.output(&["doctor"], "").stdout).unwrap();
    assert!(report.lines().any(|row| row.starts_with("passed") && row.contains("no hook")));
}

#[test]
fn the_installer_gives_the_recipe() {
    assert_gives_only_the_recipe(&install(&home()));
}

#[test]
fn the_installer_names_its_folder_only_if_the_path_lacks_it() {
    let mut home = home();
    let folder = home.path(".local/bin").display().to_string();
    assert!(install(&home).ends_with(&format!("add {folder} to your PATH\n")));
    assert!(!install(home.set("PATH", format!("{folder}:/usr/bin:/bin"))).contains("your PATH"));
}

#[test]
fn the_installer_sends_somebody_with_a_hook_to_a_new_shell() {
    assert!(install(home().set("SHELL", "/opt/bin/nu")).contains("open a new shell"));
}

#[test]
fn without_the_variable_setup_asks_for_the_shells_name() {
    let said = Home::new().run(&["setup", "shell"]);
    assert!(said.contains("zsh, bash, fish or nu, run `canary setup` with its name"), "{said}");
}
