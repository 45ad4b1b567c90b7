//! `canary setup`, and the care that it takes of other programs' files.

use std::os::unix::fs::MetadataExt;

use super::{SETTINGS, both_streams};
use crate::shells::{BIRD, Flavour, Shell};
use crate::support::{BINARY, Home};

in_shells!([zsh fish]: a_binary_at_any_path_is_wired_and_unwired_with_no_checkout);

/// zsh's rc is the same on every system.
const RC: &str = ".zshrc";

fn home() -> Home {
    let mut home = Home::new();
    home.set("SHELL", "/bin/zsh");
    home
}

fn a_binary_at_any_path_is_wired_and_unwired_with_no_checkout(flavour: Flavour) {
    let mut home = Home::new();
    home.set("SHELL", flavour.program().display()).write(flavour.rc_file(), flavour.plain_prompt());
    let setup_from = |binary: &str| {
        home.link(binary, BINARY);
        assert!(home.command(home.path(binary)).arg("setup").output().unwrap().status.success());
    };
    setup_from("gone/canary");
    home.sh("rm -r gone");
    setup_from(r#"it's a "$(touch owned)" `path` \ é!/canary"#);
    assert_eq!(home.read(flavour.rc_file()).lines().count(), 2);

    let mut shell = Shell::open(home, flavour);
    assert_eq!(shell.run("true"), BIRD);
    assert!(!shell.home.path("owned").exists() && !shell.home.path(".claude").exists());
    shell.home.run(&["setup", "--remove"]);
    assert_eq!(shell.home.read(flavour.rc_file()), flavour.plain_prompt());
}

#[test]
fn a_dry_run_says_what_would_change_and_changes_nothing() {
    let home = home();
    home.write(SETTINGS, "{}");
    home.write(".zsh_history", format!(": {}:0;ls\n", home.now - 60));
    for (flags, said, count) in [
        (&[][..], "would be above zsh's", 4),
        (&["--no-watch"], "the watcher would be off", 2),
        (&["--remove"], "would be out of", 5),
    ] {
        let before = home.everything();
        let text = home.run(&[&["setup", "--dry-run"], flags].concat());
        assert!(text.contains(said) && text.matches("would be").count() == count, "{text}");
        assert!(home.everything() == before);
        home.run(&[&["setup"], flags].concat());
    }
}

#[test]
fn each_target_goes_in_and_out_by_itself() {
    let home = home();
    let wired = || {
        let files = [".zshrc", ".config/fish/config.fish", SETTINGS];
        files.map(|file| home.read(file).contains("canary"))
    };
    home.run(&["setup", "Fish", "claude", "bash", "zsh"]);
    assert!(home.run(&["setup", "zsh"]).contains("is already above"));
    home.run(&["setup", "--remove", "fish"]);
    assert_eq!((wired(), home.path(".config").exists()), ([true, false, true], false));
    home.run(&["setup", "--remove", "claude", "bash"]);
    assert_eq!(wired(), [true, false, false]);
    assert_eq!(home.run(&["setup", "--remove", "bash"]), "canary was in none of their files\n");
}

#[test]
fn a_shell_that_the_rc_hands_over_to_is_wired_too() {
    let home = home();
    home.write(RC, "[[ -o interactive ]] && exec fish\n");
    home.write(".config/fish/config.fish", "test -n \"$BACK\"; and exec zsh\n");
    assert_eq!(home.run(&["setup", "shell"]).lines().count(), 2);
    assert!(home.read(".config/fish/config.fish").contains("init fish"));
}

#[test]
fn the_persons_own_lines_stay_and_a_working_one_is_enough() {
    let home = home();
    home.link("bin/canary", BINARY);
    let own = "# canary\nalias why=\"~/.local/bin/canary why\" # canary\neval \"$(canary init zsh)\" # canary\n";
    home.write(RC, own);
    assert!(home.run(&["setup"]).contains("is already above"));
    assert!(home.run(&["setup", "--remove"]).contains(".zshrc:3 loads the hook, and is yours"));
    assert_eq!(home.read(RC), own);
}

#[test]
fn remove_finds_an_unexported_zdotdir_with_no_record() {
    let home = home();
    home.write(".zshenv", "ZDOTDIR=~/dots");
    home.write("dots/.zshrc", "a=1\n");
    home.run(&["setup"]);
    home.sh("grep -q canary dots/.zshrc; rm -r .canary");
    home.run(&["setup", "--remove"]);
    assert_eq!(home.read("dots/.zshrc"), "a=1\n");
}

#[test]
fn a_hard_link_stays_whole() {
    let home = home();
    for (file, text) in [(RC, "a=1"), (SETTINGS, "{}")] {
        home.write(file, text);
        home.sh(&format!("ln -f {file} twin"));
        home.run(&["setup"]);
        assert!(home.read("twin").contains("canary"));
        home.run(&["setup", "--remove"]);
        assert_eq!(
            (home.read("twin"), home.path(file).metadata().unwrap().nlink()),
            (text.into(), 2)
        );
    }
}

#[test]
fn a_read_only_file_is_named_with_what_to_add_by_hand() {
    let home = home();
    home.write(RC, "a=1\n");
    home.write(SETTINGS, r#"{"statusLine":{"command":"badge"}}"#);
    home.sh("chmod 444 .zshrc .claude/settings.json");
    let before = [home.fingerprint(RC), home.fingerprint(".claude")];
    let output = home.output(&["setup"], "");
    let said = both_streams(&output);
    assert!(said.contains(".zshrc alone: it is read-only; add this by hand:\nif [ -x "), "{said}");
    assert!(
        said.contains("settings.json alone: it is read-only") && said.contains("'badge'"),
        "{said}"
    );
    assert_eq!(
        (output.status.code(), [home.fingerprint(RC), home.fingerprint(".claude")]),
        (Some(1), before)
    );

    home.sh("chmod 644 .zshrc");
    home.run(&["setup", "zsh"]);
    home.sh("chmod 444 .zshrc");
    assert!(
        home.failure(&["setup", "--remove"]).contains("~/.zshrc alone: it is read-only; delete")
    );
}

#[test]
fn on_a_full_disk_every_file_stays_whole_and_no_draft_is_left() {
    let home = home();
    home.write(RC, "alias a=true\n".repeat(100));
    // Its backup just fits, and the wired file does not.
    home.write(SETTINGS, format!("{{\"a\":\"{}\"}}", "x".repeat(Home::block_bytes() - 12)));
    for flags in [&[][..], &["--remove"]] {
        let outside_the_state = || {
            let mut files = home.everything();
            files.retain(|path, _| !path.starts_with(home.path(".canary")));
            files
        };
        let (before, args) = (outside_the_state(), [&["setup", "zsh", "claude"], flags].concat());
        let output = home.with_files_limited_to(flags.is_empty().into(), &args);
        assert_eq!(
            both_streams(&output).matches(" by hand").count(),
            2,
            "{}",
            both_streams(&output)
        );
        assert!(!output.status.success() && outside_the_state() == before);
        home.run(&args);
    }
}

#[test]
fn a_failed_edit_leaves_no_backup_behind() {
    // So deep that the settings' path fits the system's limit, and a draft's beside it does not.
    let (home, limit) = (home(), if cfg!(target_os = "macos") { 1024 } else { 4096 });
    let mut deep = "d".to_owned();
    while home.path(&deep).as_os_str().len() < limit - 8 {
        deep += if deep.len().is_multiple_of(100) { "/d" } else { "d" };
    }
    home.write(&format!("{deep}/s"), "{}");
    home.link(SETTINGS, home.path(&format!("{deep}/s")));
    assert!(home.failure(&["setup", "claude"]).contains("add this by hand"));
    assert_eq!((home.read(SETTINGS), home.fingerprint(".claude").len()), ("{}".into(), 1));
}

#[test]
fn an_installers_note_of_an_unknown_kind_is_passed_over() {
    let home = home();
    home.run(&["setup", "zsh"]);
    home.sh(
        "mv .zshrc elsewhere && printf 'other kind\\nrc %s\\n' ~/elsewhere > .canary/installed",
    );
    home.run(&["setup", "--remove"]);
    assert_eq!(home.read("elsewhere"), "");
}
