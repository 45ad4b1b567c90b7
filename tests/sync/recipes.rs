//! The recipes of docs/machines.md, run as they are written there.

use super::sshd::serve;
use super::{SUNDAY_NIGHT, browse, lines, machine, sync, via};
use crate::support::{BINARY, Home, NINE, in_repository};

fn page() -> String {
    std::fs::read_to_string(in_repository("docs/machines.md")).unwrap()
}

/// The blocks of commands under a heading.
fn recipes(heading: &str) -> Vec<String> {
    let page = page();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    section.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0.into()).collect()
}

/// A machine with a command in its journal, and canary on its PATH.
fn in_use() -> Home {
    let mut home = machine();
    home.link("bin/canary", BINARY);
    home.on_the_real_clock().record();
    home
}

/// Checks that the setting leads to the same peers as the sync by hand did.
fn assert_kept(here: &Home, there: &Home) {
    there.record();
    there.output(&["sync"], "");
    assert!(!here.run(&["sync"]).contains("first sync"));
    assert_eq!(lines(here), lines(there));
}

#[test]
fn every_block_of_commands_is_under_a_heading_that_has_a_test() {
    let headings = ["A dev box", "A container", "Two machines", "A new laptop", "What stays"];
    assert_eq!(headings.map(|heading| recipes(heading).len()), [2, 1, 2, 1, 1]);
    assert_eq!(page().matches("```sh").count(), 7);
}

#[test]
fn deleting_old_copies_leaves_the_work_and_the_input_near_it() {
    let [mut laptop, mut dev_box] = [machine(), machine()];
    laptop.work(8);
    dev_box.work(8);
    browse(&laptop, NINE, 8);
    sync(&laptop, &via(&dev_box));
    let wanted = lines(&dev_box);
    browse(&dev_box, SUNDAY_NIGHT, 30);
    browse(&dev_box, NINE - 5 * 3600, 30);
    dev_box.sh(&recipes("What stays")[0]);
    sync(&laptop, &via(&dev_box));
    assert_eq!(lines(&dev_box), wanted);
}

#[test]
fn a_dev_box() {
    let (laptop, mut dev_box) = (in_use(), Home::new());
    dev_box.on_the_real_clock();
    // sshd starts in the account's real home, and the recipe's paths are relative.
    let enter = format!("cd '{}' || exit; export HOME=$PWD", dev_box.path("").display());
    let login = format!("{enter} CANARY_PRESENCE=off; exec sh -c \"$SSH_ORIGINAL_COMMAND\"");
    dev_box.write_script("login", &login);
    let config = format!(
        "Subsystem sftp /usr/lib/openssh/sftp-server\nForceCommand {}",
        dev_box.path("login").display()
    );
    let _sshd = serve(&laptop, &dev_box, "devbox", &config);
    for recipe in recipes("A dev box") {
        laptop.sh(&recipe);
    }
    assert_eq!(lines(&dev_box).len(), 1);
    assert_kept(&laptop, &dev_box);
}

#[test]
fn a_container() {
    let [laptop, container, dev_box] = [in_use(), in_use(), in_use()];
    let _sshd = serve(&laptop, &dev_box, "devbox", "");
    let enter = format!(
        "[ \"$1 $2 $3\" = 'exec -i dev' ] && HOME='{}' exec \"$4\"",
        container.path("").display()
    );
    laptop.write_script("bin/docker", &enter);
    laptop.sh(&recipes("A container")[0]);
    assert_eq!(lines(&container).len(), 2);
    laptop.run(&["sync"]);
    assert_kept(&laptop, &container);
    assert_eq!(lines(&container).len(), 4);
}

#[test]
fn two_machines_that_cannot_reach_each_other() {
    let drives = ["Sync", "Library/Mobile Documents/com~apple~CloudDocs"];
    for (recipe, drive) in recipes("Two machines").iter().zip(drives) {
        let [laptop, desktop] = [in_use(), in_use()];
        std::fs::create_dir_all(laptop.path(drive)).unwrap();
        desktop.link(drive, laptop.path(drive));
        laptop.sh(recipe);
        desktop.sh(recipe);
        assert_kept(&laptop, &desktop);
        assert_eq!(laptop.fingerprint(&format!("{drive}/canary")).len(), 2);
    }
}

#[test]
fn a_new_laptop() {
    let [new, old] = [in_use(), in_use()];
    sync(&old, "./shared");
    let _sshd = serve(&new, &old, "old-laptop", "");
    new.sh(&recipes("A new laptop")[0]);
    assert_eq!(lines(&new).len(), 2);
}

#[test]
fn the_forced_command() {
    let [laptop, dev_box] = [in_use(), in_use()];
    let _sshd = serve(&laptop, &dev_box, "devbox", "");
    let page = page();
    let entry = page.lines().find(|line| line.starts_with("restrict,command=")).unwrap();
    let options = entry.split_once(" ssh-ed25519").unwrap().0;
    let command = options.split('"').nth(1).unwrap();
    assert!(page.contains(&format!("make `{command}` its forced command")));
    dev_box.write("authorized_keys", format!("{options} {}", laptop.read("key.pub")));
    assert_eq!(sync(&laptop, "devbox"), "sent 1 event, received 1 event");
}
