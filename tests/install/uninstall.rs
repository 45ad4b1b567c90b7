//! Only what canary made is ever deleted or replaced.

use super::scripts::{script, succeeds};
use super::{INSTALLED, OLD_CANARY, RELEASES, SETTINGS, both_streams, home_with_releases};
use crate::support::{BINARY, Home};

const OWN_LINES: &str = ".canary/more-phrases/en/states/tired.txt";
const MANUAL: &str = ".local/share/man/man1/canary.1";

fn lived_in() -> Home {
    let home = home_with_releases();
    home.sh("mkdir .claude");
    succeeds(&home, "install.sh", &[]);
    home.record();
    home.write(OWN_LINES, "a line of my own");
    home
}

fn uninstall_with(home: &Home, binary: &str, args: &[&str]) -> String {
    let output = home.command(home.path(binary)).arg("uninstall").args(args).output().unwrap();
    assert!(output.status.success(), "{}", both_streams(&output));
    both_streams(&output).replace(home.path("").to_str().unwrap(), "~/")
}

#[test]
fn it_needs_no_checkout_and_keeps_the_days_the_config_and_own_lines() {
    let home = lived_in();
    home.write(".claude/plugins/installed_plugins.json", r#"{"plugins":{"canary@canary":[]}}"#);
    let said = uninstall_with(&home, INSTALLED, &[]);
    assert!(said.contains("kept ~/.canary, with your days") && said.contains("/plugin uninstall"));
    assert!(!said.contains("to remove it"), "{said}");
    assert!([".local", ".bashrc", SETTINGS].iter().all(|gone| !home.path(gone).exists()));
    assert_eq!((home.today("commands"), &*home.read(OWN_LINES)), (1, "a line of my own"));
    assert!(home.read(".canary/config").contains("PRESENCE"));
}

#[test]
fn purge_deletes_canarys_files_and_nobody_elses() {
    let home = lived_in();
    home.sh("cp -R .canary/local .canary/v1; echo 20520 9 > .canary/history; : > .canary/chrono");
    home.run(&["worked", "1h"]);
    home.command(BINARY).args(["prompt"]).env("SSH_CONNECTION", "far").output().unwrap();
    home.run(&["forget", "--before", "2026-03-01", "--yes"]);
    home.sh("mkdir .canary/v1; : > .canary/v1/days; : > .canary/journal/2026-03-09.draft");
    home.score();
    let theirs = [
        ".canary/.git/HEAD",
        ".canary/cache/0123456789abcdef",
        ".canary/journal/dreams",
        ".canary/local/bin/tool",
        ".canary/more-phrases/README.md",
        ".canary/thesis",
        "dotfiles/lines/a.txt",
    ];
    theirs.iter().for_each(|file| home.write(file, ""));
    home.link(".canary/phrases", home.path("dotfiles/lines"));
    home.write(".config/canary/config", "quiet=1");
    let said = uninstall_with(&home, INSTALLED, &["--purge"]);
    assert!(said.contains(
        "deleted canary's files in ~/.canary, and left the rest\ndeleted ~/.config/canary\n"
    ));
    let left: Vec<_> = home.fingerprint("").into_iter().map(|file| file.0).collect();
    assert_eq!(left, theirs.map(|file| home.path(file)));
}

#[test]
fn purge_leaves_nothing_after_every_feature_has_written_its_files() {
    let mut home = lived_in();
    home.use_every_feature();
    // Only a watcher, a desktop or a terminal makes these, and none is used under the fake clock.
    for folder in ["asked", "desktops", "recording", "refused", "started", "terminals", "watchers"]
    {
        home.write(&format!(".canary/local/{folder}/0123456789abcdef"), "");
    }
    uninstall_with(&home, INSTALLED, &["--purge"]);
    assert!(!home.path(".canary").exists(), "{:?}", home.fingerprint(".canary"));
}

#[test]
fn purge_deletes_a_linked_local_folder_and_not_what_it_leads_to() {
    let home = lived_in();
    home.sh("mv .canary/local elsewhere && ln -s ~/elsewhere .canary/local");
    home.write("elsewhere/windows/mine", "mine");
    uninstall_with(&home, INSTALLED, &["--purge"]);
    assert!(!home.path(".canary").exists());
    assert_eq!(home.read("elsewhere/windows/mine"), "mine");
}

#[test]
fn any_other_binary_stays_and_the_way_to_remove_it_is_named() {
    for (binary, way) in [
        (".cargo/bin/canary", "cargo uninstall canary"),
        ("brew/Cellar/canary/1/bin/canary", "brew uninstall canary"),
        ("my tools/canary", "rm '~/my tools/canary'"),
    ] {
        let home = Home::new();
        home.write(".cargo/.crates.toml", "\"canary 0.2.0 (path)\" = [\"canary\"]");
        home.sh(&format!("mkdir -p \"$(dirname '{binary}')\" && cp '{BINARY}' '{binary}'"));
        let output = home
            .command(BINARY)
            .arg("uninstall")
            .env("PATH", home.path(binary).parent().unwrap())
            .output()
            .unwrap();
        let said = both_streams(&output).replace(home.path("").to_str().unwrap(), "~/");
        assert!(said.contains(&format!("to remove it: {way}\n")), "{said}");
        assert!(home.path(binary).exists());
    }
}

#[test]
fn another_program_of_the_name_is_neither_run_nor_replaced_nor_deleted() {
    let home = lived_in();
    home.write_script(INSTALLED, "touch ~/ran");
    home.write(MANUAL, "its manual");
    let output = script(&home, "install.sh", &[]);
    assert!(!output.status.success() && both_streams(&output).contains("is another program"));
    succeeds(&home, "uninstall.sh", &["--purge"]);
    assert!(home.read(INSTALLED).contains("touch") && !home.path("ran").exists());
    assert_eq!(home.read(MANUAL), "its manual");
}

#[test]
fn an_upgrade_leaves_a_manual_page_that_another_program_has_put_there_since() {
    let home = lived_in();
    home.write(MANUAL, "its manual");
    succeeds(&home, "install.sh", &[]);
    assert_eq!(home.read(MANUAL), "its manual");
}

#[test]
fn the_script_borrows_a_binary_where_the_installed_one_is_too_old_or_else_changes_nothing() {
    let mut home = lived_in();
    home.write_script(INSTALLED, OLD_CANARY);
    let before = home.everything();
    let output = script(home.set("CANARY_RELEASE_URL", "file:///gone"), "uninstall.sh", &[]);
    assert!(!output.status.success() && home.everything() == before);

    home.set("CANARY_RELEASE_URL", format!("file://{}", *RELEASES));
    let said = succeeds(&home, "uninstall.sh", &["--keep-data"]);
    assert!(said.ends_with("canary is uninstalled\n") && !said.contains("to remove it"), "{said}");
    assert_eq!((home.path(INSTALLED).exists(), home.today("commands")), (false, 1));
}

#[test]
fn nothing_is_deleted_while_a_file_cannot_be_unwired() {
    let home = lived_in();
    home.sh("chmod 444 .claude/settings.json");
    let output = home.output(&["uninstall", "--purge"], "");
    assert!(!output.status.success() && both_streams(&output).contains("it is read-only"));
    assert!(home.path(INSTALLED).exists() && home.path(OWN_LINES).exists());
}

#[test]
fn a_backup_is_out_of_reach_of_git_and_other_users_and_so_is_an_earlier_releases() {
    let secret = r#"{"env": {"KEY": "not-a-real-key"}}"#;
    let home = Home::new();
    home.write(SETTINGS, secret);
    home.write(".gitignore", "settings.json\n");
    let check =
        "git init -q . && git add -A && if git grep -q --cached not-a-real-key; then exit 1; fi
        [ -z \"$(find .canary -perm -004)\" ]";
    home.run(&["setup", "claude"]);
    home.sh(check);

    home.sh("mv .canary/local/backups/*.json .claude/settings.json.canary-backup");
    home.run(&["setup", "claude"]);
    home.sh(check);
    home.run(&["setup", "--remove"]);
    assert_eq!(home.read(SETTINGS), secret);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_deleted_is_named() {
    for (file, contents) in [(MANUAL, "aviary"), (INSTALLED, OLD_CANARY)] {
        let home = Home::new();
        home.write(file, contents);
        let mut strace = home.command("strace");
        strace.args("-o /dev/null -e trace=/^unlink -e inject=/^unlink:error=EACCES".split(' '));
        let said = both_streams(&strace.args([BINARY, "uninstall"]).output().unwrap());
        assert!(said.contains(&format!("cannot delete {}", home.path(file).display())), "{said}");
    }
}
