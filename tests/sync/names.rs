//! A peer is taken as it was meant, on the command line and in the setting.

use super::{machine, sync};
use crate::support::Home;

/// The peers that the setting comes to.
fn peers(home: &Home) -> Vec<String> {
    let status = home.run(&["sync", "--status"]).replace(home.path("").to_str().unwrap(), "HOME/");
    status.lines().map(|row| row.rsplit_once(": ").unwrap().0.into()).collect()
}

fn with_drives() -> Home {
    let home = machine();
    home.sh("mkdir -p 'My Drive' Sync \"Bob's #2  Drive\" 'OneDrive - Acme'");
    home
}

#[test]
fn a_setting_that_was_written_by_hand_is_read_as_it_was_meant() {
    let home = with_drives();
    for (text, meant) in [
        (
            "~/Mobile Documents/com~apple~CloudDocs/canary",
            &["~/Mobile Documents/com~apple~CloudDocs/canary"][..],
        ),
        (
            "devbox ~/OneDrive - Acme/canary ~/Sync",
            &["devbox", "~/OneDrive - Acme/canary", "~/Sync"],
        ),
        ("~/My Drive devbox", &["devbox", "~/My Drive"]),
        ("~/Sync devbox ssh://far:22", &["devbox", "ssh://far:22", "~/Sync"]),
        ("~/Bob's Drive/canary", &["~/Bob's Drive/canary"]),
        ("via:docker exec -i dev", &["via:docker exec -i dev"]),
        ("via:enter devbox", &["devbox", "via:enter"]),
    ] {
        home.write(".canary/config", format!("sync=\"{text}\"\n"));
        assert_eq!(peers(&home), meant);
    }
}

#[test]
fn what_is_typed_for_the_setting_is_stored_so_that_it_means_the_same_anywhere() {
    let home = with_drives();
    for (typed, meant) in [
        ("~/Bob's #2  Drive/canary", &["~/Bob's #2  Drive/canary"][..]),
        ("My Drive/canary", &["HOME/My Drive/canary"]),
        ("devbox ./shared", &["HOME/shared", "devbox"]),
        ("'~/Sync/new' devbox", &["devbox", "~/Sync/new"]),
        ("via:./enter", &["via:HOME/enter"]),
    ] {
        home.run(&["config", "sync", typed]);
        assert_eq!(peers(&home), meant);
    }
    assert!(home.run(&["config", "sync", "off"]).starts_with("CANARY_SYNC=off "));
}

#[test]
fn a_value_that_cannot_be_read_in_one_way_is_refused() {
    let home = with_drives();
    for (typed, reason) in [
        ("~/Sync/my canary", "there is no folder ~/Sync/my; if its name goes on"),
        ("Your Drive/canary", "the folder above Drive/canary is missing"),
        ("'devbox", "words whose quotes are closed"),
    ] {
        let complaint = home.failure(&["config", "sync", typed]);
        assert!(complaint.contains(reason), "{complaint}");
    }
    assert_eq!(home.read(".canary/config"), "");
}

#[test]
fn a_relative_folder_in_a_config_file_is_ignored_with_a_warning() {
    let home = machine();
    home.write(".canary/config", "sync=./shared\n");
    let complaint = String::from_utf8(home.output(&["sync"], "").stderr).unwrap();
    assert!(complaint.contains("ignoring CANARY_SYNC=./shared: it takes a folder's full path"));
    assert!(!home.path("shared").exists());
}

#[test]
fn a_sync_by_hand_gives_the_command_that_keeps_it_beside_the_other_peers() {
    let home = with_drives();
    home.link("bin/canary", crate::support::BINARY);
    home.run(&["config", "sync", "devbox"]);
    let said = home.run(&["sync", "Bob's #2  Drive/canary"]);
    home.sh(said.split_once("To keep syncing in the background: ").unwrap().1);
    assert_eq!(peers(&home), ["HOME/Bob's #2  Drive/canary", "devbox"]);
}

#[test]
fn a_folder_that_is_set_is_known_however_it_is_spelt() {
    let home = with_drives();
    home.run(&["config", "sync", "~/Sync/canary"]);
    assert!(!home.run(&["sync", "./Sync/canary/"]).contains("To keep"));
    assert_eq!(home.run(&["sync", "--status"]), "~/Sync/canary: synced 0 min ago\n");
}

#[test]
fn a_failed_one_off_is_not_in_the_status() {
    let home = machine();
    sync(&home, "~/shared");
    home.sh("rmdir shared; : > shared");
    for peer in ["via:false", "~/shared"] {
        home.failure(&["sync", peer]);
    }
    assert_eq!(home.run(&["sync", "--status"]), "~/shared: synced 0 min ago\n");
}

#[test]
fn a_folder_that_was_taken_for_a_host_gets_a_hint() {
    let home = with_drives();
    home.write_script("bin/ssh", "exit 255");
    assert!(
        home.failure(&["sync", "Sync"]).ends_with("for the folder of that name, write ./Sync\n")
    );
}
