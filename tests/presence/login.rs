//! The entry that starts the watcher at login.

use super::consent::with_desktop;
use super::stand_ins::Server;
use super::watcher::stop;
use super::{doctors_word_on, until_doctor_says};
use crate::support::{BINARY, Home};

const ENTRY: &str = ".config/autostart/canary.desktop";
const LAUNCH_AGENT: &str = "Library/LaunchAgents/local.canary.watch.plist";

/// Runs setup from a copy in this folder, and returns all that it says.
fn set_up_from(home: &Home, folder: &str) -> String {
    home.command("mkdir").args(["-p", folder]).status().unwrap();
    home.command("cp").args([BINARY, folder]).status().unwrap();
    let output = home.command(home.path(folder).join("canary")).arg("setup").output().unwrap();
    assert!(output.status.success());
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn mac() -> Home {
    let mut home = with_desktop();
    home.unset("DISPLAY").write_script("bin/ioreg", "");
    home
}

#[test]
fn a_real_launcher_starts_the_watcher_in_the_folders_that_the_shell_had() {
    let mut home = with_desktop();
    let [state, config] = ["my state", "my config"].map(|name| home.path(name));
    home.set("CANARY_HOME", state.display()).set("XDG_CONFIG_HOME", config.display());
    set_up_from(&home, "it's mine");
    let _server = Server::x11(&mut home);
    home.on_the_real_clock();

    let launcher = format!("dex --autostart --search-paths '{}/autostart'", config.display());
    home.sh(&format!("env -u CANARY_HOME -u XDG_CONFIG_HOME {launcher} >/dev/null 2>&1"));
    until_doctor_says(&home, &["passed: the watcher", "through X11"]);
    assert!(!home.path(".canary").exists());
    home.link(".canary", state);
    stop(&home);
}

#[test]
fn uninstall_leaves_no_entry_even_when_the_folder_has_moved_since() {
    let (mut linux, mac) = (with_desktop(), mac());
    let elsewhere = linux.path("elsewhere");
    linux.set("XDG_CONFIG_HOME", elsewhere.display()).run(&["setup"]);
    assert!(linux.path("elsewhere/autostart/canary.desktop").exists());
    linux.unset("XDG_CONFIG_HOME").unset("DISPLAY").run(&["uninstall"]);
    assert!(!elsewhere.exists());

    assert!(mac.run(&["setup"]).contains("Background Items Added"));
    mac.run(&["uninstall"]);
    assert!(!mac.path("Library").exists());
}

#[test]
fn the_entry_comes_and_goes_with_the_setting() {
    let home = with_desktop();
    let has_entry_after = |args: &[&str]| (home.run(args), home.path(ENTRY).exists()).1;
    assert!(!has_entry_after(&["setup", "--dry-run"]));
    assert!(has_entry_after(&["setup"]));
    assert!(!has_entry_after(&["config", "presence", "off"]));
    assert!(has_entry_after(&["config", "presence", "watch"]));
    assert!(!has_entry_after(&["setup", "--no-watch"]));
}

#[test]
fn an_entry_that_the_person_has_switched_off_stays_off() {
    for (line, kept) in [
        ("Hidden=true\n", "Hidden=true\n"),
        ("X-GNOME-Autostart-enabled = False\r\n", "X-GNOME-Autostart-enabled=false\n"),
    ] {
        let home = with_desktop();
        home.run(&["setup"]);
        home.append(ENTRY, line);
        assert!(set_up_from(&home, "moved").contains("does not start at login, as you chose"));
        assert!(home.read(ENTRY).ends_with(&format!("moved/canary\" watch --detached\n{kept}")));
    }
}

#[test]
fn an_entry_of_the_persons_own_is_left_alone() {
    let home = with_desktop();
    home.write(ENTRY, "[Desktop Entry]\nHidden=true\n");
    assert!(home.run(&["setup"]).contains("canary.desktop is not setup's"));
    home.run(&["uninstall"]);
    assert_eq!(home.read(ENTRY), "[Desktop Entry]\nHidden=true\n");
}

#[test]
fn a_path_that_launchers_would_misread_gets_no_entry_and_a_reason() {
    for (folder, reason) in [
        ("100%", "cannot hold"),
        ("a$b", "cannot hold"),
        ("a\tb", "not plain text"),
        ("a=b", "env cannot run"),
    ] {
        let mut home = with_desktop();
        let state = home.path("state");
        let said = set_up_from(home.set("CANARY_HOME", state.display()), folder);
        assert!(
            said.contains("at your first prompt, and not at login") && said.contains(reason),
            "{said}"
        );
        assert!(!home.path(ENTRY).exists());
    }
}

#[test]
fn an_entry_that_cannot_be_written_is_named() {
    let home = with_desktop();
    home.run(&["setup"]);
    home.sh(&format!("chmod 444 {ENTRY}"));
    assert!(set_up_from(&home, "moved").contains("canary.desktop: it is read-only"));
}

#[test]
fn on_sway_setup_gives_the_line_for_its_config() {
    let said = with_desktop().set("SWAYSOCK", "/sway").run(&["setup"]);
    assert!(said.contains("sway ignores that, so add to its config: exec canary watch --detached"));
}

#[test]
fn switching_the_watcher_on_by_hand_names_the_setting_for_programs() {
    let home = with_desktop();
    assert!(home.run(&["config", "presence", "watch"]).contains("`canary config programs on`"));
    home.run(&["config", "programs", "off"]);
    assert!(!home.run(&["config", "presence", "watch"]).contains("programs"));
}

#[test]
fn a_launch_agent_is_a_property_list_in_which_paths_stay_text() {
    let mut home = mac();
    let state = home.path("<state>");
    set_up_from(home.set("CANARY_HOME", state.display()), "R&D");
    let to_json =
        "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
    let output = home.command("python3").args(["-c", to_json, LAUNCH_AGENT]).output().unwrap();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(),
        serde_json::json!({
            "Label": "local.canary.watch",
            "ProgramArguments": [home.path("R&D/canary"), "watch", "--detached"],
            "EnvironmentVariables": {"CANARY_HOME": state},
            "RunAtLoad": true,
            "AbandonProcessGroup": true,
        })
    );
}

#[test]
fn doctor_finds_a_watcher_that_no_login_starts() {
    let home = with_desktop();
    home.write(".canary/config", "presence=watch\n");
    assert!(doctors_word_on(&home, "login").starts_with("finding: nothing starts the watcher"));
    home.run(&["setup"]);
    assert!(doctors_word_on(&home, "login").starts_with("passed: the watcher's login entry is"));
}
