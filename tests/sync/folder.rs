//! A folder that something else carries.

use super::{lines, machine, sync};
use crate::support::{BINARY, Home, NINE};

fn two_machines_and_a_folder() -> (Home, Home, String) {
    let (mut laptop, mut desktop) = (machine(), machine());
    laptop.work(20);
    desktop.now -= 20 * 86_400;
    desktop.work(8);
    desktop.now = laptop.now;
    let folder = laptop.path("shared").display().to_string();
    (laptop, desktop, folder)
}

#[test]
fn each_line_is_written_once_to_a_file_of_its_writers_and_an_idle_round_reads_nothing() {
    let (laptop, desktop, folder) = two_machines_and_a_folder();
    assert_eq!(sync(&laptop, &folder), "sent 6 events, received 0 events");
    let laptops = laptop.fingerprint("shared");
    laptop.write("shared/canary-notes.txt", format!("{NINE} 0 here\n"));
    assert_eq!(sync(&desktop, &folder), "sent 3 events, received 6 events");
    assert_eq!(sync(&laptop, &folder), "sent 0 events, received 3 events");
    assert_eq!(laptop.answers(), desktop.answers());
    assert!(laptop.fingerprint("shared").contains(&laptops[0]));
    laptop.sh("[ $(cat shared/canary-2* | wc -l) = 9 ]");
    laptop.sh(&format!("strace -f -e trace=/^open -o trace '{BINARY}' sync {folder}; grep -q shared trace; ! grep '/journal/2\\|/canary-2' trace"));
}

#[test]
fn git_carries_it_without_a_conflict_even_between_clones_of_one_state_folder() {
    let (mut laptop, mut desktop, _) = two_machines_and_a_folder();
    laptop.sh("git init -q --bare hub; git clone -q hub carried 2>/dev/null");
    let round = |home: &Home| {
        sync(home, "./carried");
        home.sh("cd carried; git add .; git -c user.name=a -c user.email=a@b commit -qm more --allow-empty");
    };
    let exchange = "cd carried; git -c user.name=a -c user.email=a@b pull -q --no-rebase --no-edit; git push -q";
    round(&laptop);
    laptop.sh("cd carried; git push -q");
    desktop.sh(&format!(
        "rm -r .canary; cp -a '{0}.canary' .; git clone -q '{0}hub' carried",
        laptop.path("").display()
    ));
    laptop.work(8);
    desktop.now += 60;
    desktop.work(8);
    [&laptop, &desktop].into_iter().for_each(round);
    [&laptop, &desktop, &laptop].into_iter().for_each(|home| home.sh(exchange));
    [&laptop, &desktop].into_iter().for_each(round);
    assert_eq!((lines(&laptop).len(), lines(&laptop)), (12, lines(&desktop)));
}

#[test]
fn a_torn_file_a_link_and_a_flood_cost_nothing_that_was_written() {
    let (mut laptop, desktop, folder) = two_machines_and_a_folder();
    sync(&laptop, &folder);
    laptop.sh("for own in shared/*; do truncate -s -3 $own; done");
    assert_eq!(sync(&laptop, &folder), "sent 1 event, received 0 events");
    assert_eq!(sync(&desktop, &folder), "sent 3 events, received 6 events");

    laptop.work(4);
    laptop
        .sh("echo mine > precious; for own in shared/*2026-03*; do ln -sf ../precious $own; done");
    assert!(laptop.failure(&["sync", &folder]).contains("cannot write"));
    assert_eq!(laptop.read("precious"), "mine\n");
    laptop.sh("truncate -s 65M shared/canary-2026-03-flood");
    assert!(laptop.failure(&["sync", &folder]).contains("past the limit of 64 MiB"));
}

#[test]
fn a_folder_is_made_only_inside_one_that_is_there() {
    let home = machine();
    assert!(home.failure(&["sync", "~/Sync/canary"]).contains("the folder above it is missing"));
    assert!(!home.path("Sync").exists());
}
