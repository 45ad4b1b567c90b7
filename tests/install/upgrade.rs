//! Against the real scripts and binary of the earlier release, which `ci/tools` builds.

use std::path::PathBuf;

use super::scripts::succeeds;
use super::{INSTALLED, SETTINGS, both_streams, home_with_releases};
use crate::shells::{BIRD, Flavour, Shell, on_path, tool};
use crate::support::transcript::turn;
use crate::support::{BINARY, Home, in_repository};

in_shells!(all: a_shell_opened_before_an_upgrade_goes_on_counting);

fn released(file: &str) -> PathBuf {
    tool(&format!("released/76d8ec6/{file}"))
}

fn run(home: &Home, script: PathBuf) {
    let output = home.command("sh").arg(script).output().unwrap();
    assert!(output.status.success(), "{}", both_streams(&output));
}

fn a_shell_opened_before_an_upgrade_goes_on_counting(flavour: Flavour) {
    let home = Home::new();
    home.link("old/canary", released("canary"));
    let mut shell = Shell::start_in(home, flavour, &[&flavour.load("~/old/canary init")]);
    assert_eq!(shell.run("true"), BIRD);
    shell.home.link("old/canary", BINARY);
    assert_eq!(
        (shell.run("true"), shell.run(&flavour.init()), shell.run("true")),
        (BIRD.into(), BIRD.into(), BIRD.into())
    );
    assert!((3..=4).contains(&shell.commands()));
}

#[test]
fn what_the_earlier_installer_wrote_is_upgraded_and_removed_byte_for_byte() {
    let neighbour = r#"{"statusLine": {"command": "printf 'it'\\''s' \u0026\u0026 :"}}"#;
    for (shell, rc, settings, upgrades) in [
        ("bash", Some(".bashrc"), Some(neighbour), false),
        ("zsh", Some(".zshrc"), Some(neighbour), true),
        ("fish", None, None, false),
        ("fish", None, Some(""), true),
    ] {
        let (mut home, build) = (home_with_releases(), Home::new());
        home.set("SHELL", on_path(shell).display())
            .set("CARGO_TARGET_DIR", build.path("").display());
        build.link("release/canary", released("canary"));
        home.write_script("bin/cargo", "true");
        rc.inspect(|rc| home.write(rc, "no_final_newline=1"));
        settings.inspect(|text| home.write(SETTINGS, text));
        let before = home.everything();

        let mut installer = home.command("sh");
        let output =
            installer.env("CANARY_RELEASE_URL", "").arg(released("install.sh")).output().unwrap();
        assert!(output.status.success() && home.read(SETTINGS).contains(": canary added"));
        if upgrades {
            run(&home, in_repository("install.sh"));
            assert!(home.read(SETTINGS).contains("\"sh -c '") && home.path(INSTALLED).exists());
            assert_eq!(home.status_line(SETTINGS, "{}").matches('▐').count(), 1);
        }
        succeeds(&home, "uninstall.sh", &["--purge"]);
        let after = home.everything();
        assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>(), "{shell}");
        assert!(after == before, "{shell}");
    }
}

#[test]
fn both_binaries_can_share_a_state_folder_for_days() {
    let (mut shared, mut alone) = (Home::new(), Home::new());
    // The earlier release scores by the textbook, and files the days that it closes.
    shared.set("CANARY_TEXTBOOK", 1);
    alone.set("CANARY_TEXTBOOK", 1);
    for step in 0..180 {
        for (home, is_shared) in [(&mut shared, true), (&mut alone, false)] {
            home.now += if step % 60 == 0 { 22 * 3600 } else { 120 };
            home.append("t", turn(home.now, &step.to_string()));
            home.write("payload", home.payload("t"));
            let binary = if is_shared && step % 7 < 3 { released("canary") } else { BINARY.into() };
            let script = r#""$0" prompt --ran-for 0; "$0" statusline < payload"#;
            let output = home.command("sh").args(["-ec", script]).arg(binary).output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty());
        }
    }
    assert_eq!((shared.today("commands"), shared.today("turns")), (60, 60));
    assert_eq!(
        (shared.status(), shared.read(".canary/history")),
        (alone.status(), alone.read(".canary/history"))
    );
}

#[test]
fn days_that_the_earlier_binary_lived_teach_a_pace_and_it_passes_over_here() {
    let mut home = Home::new();
    let earlier = |home: &Home, word: &str| {
        let output = home.command(released("canary")).args([word, "--ran-for=0"]).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    };
    for day in 0..2 {
        home.run(&["here"]);
        for _ in 0..80 {
            earlier(&home, "prompt");
            home.now += 180 / (day + 1);
        }
        home.now += (20 + 2 * day) * 3600;
        assert_eq!(home.status()["pace"]["actions"].as_f64(), Some([0.2, 0.15][day as usize]));
    }
}

#[test]
fn a_checkpoint_from_the_earlier_binary_hides_no_time_at_the_screen() {
    let mut home = Home::new();
    home.run(&["touch"]);
    for _ in 0..10 {
        home.now += 60;
        home.run(&["here"]);
    }
    for _ in 0..40 {
        home.now += 3;
        home.command(released("canary")).args(["prompt", "--ran-for=0"]).output().unwrap();
    }
    assert_eq!((home.today("active_minutes"), home.today("commands")), (12, 40));
}

#[test]
fn a_soak_in_which_both_releases_take_turns_loses_no_event() {
    let home = Home::new();
    home.write_script(
        "earlier",
        &format!(
            "echo >> '{}'; exec '{}' \"$@\"",
            home.path("turns").display(),
            released("canary").display()
        ),
    );
    let said = home.run(&["sim", "--soak", "2", "--seed", "2", "--beside", "earlier"]);
    assert!(said.ends_with("no invariant broken\n"), "no band is measured: {said}");
    assert!(home.read("turns").len() > 20);
}
