//! A folder that something else carries.

use super::{NOTHING, assert_idle_round_reads_nothing, lines, machine, sync};
use crate::support::{Home, NINE};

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
    assert_idle_round_reads_nothing(&laptop, &folder);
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

#[test]
fn a_file_that_a_service_has_not_downloaded_is_named() {
    for placeholder in [
        "echo bplist00 > .$name.icloud",
        "echo part > .syncthing.$name.tmp",
        "echo > $name.nextcloud",
    ] {
        let (laptop, desktop, folder) = two_machines_and_a_folder();
        sync(&laptop, &folder);
        let file = laptop.fingerprint("shared").remove(0).0;
        let name = file.file_name().unwrap().to_str().unwrap();
        laptop.sh(&format!("cd shared; name={name}; mv $name ..; {placeholder}"));
        let complaint = desktop.failure(&["sync", &folder]);
        assert!(complaint.contains("not downloaded") && complaint.contains(name), "{complaint}");

        // The desktop's own month went all the same.
        laptop.sh(&format!("mv {name} shared; rm -f shared/*.nextcloud"));
        assert_eq!(sync(&desktop, &folder), "sent 0 events, received 6 events");
    }
}

#[test]
fn another_machines_empty_file_is_named_and_stops_nothing() {
    let (laptop, _, folder) = two_machines_and_a_folder();
    sync(&laptop, &folder);
    laptop.sh("rm shared/*; : > shared/canary-2026-03-aa.txt");
    for traffic in ["sent 6 events, received 0 events", NOTHING] {
        let said = sync(&laptop, &folder);
        assert!(said.starts_with(&format!("{traffic}; canary-2026-03-aa.txt is empty;")), "{said}");
    }
    laptop.sh("rm shared/canary-2026-03-aa.txt");
    assert_eq!(sync(&laptop, &folder), NOTHING);
}

#[test]
fn nothing_is_written_beside_the_placeholder_of_this_machines_own_file() {
    let (laptop, _, folder) = two_machines_and_a_folder();
    sync(&laptop, &folder);
    laptop.sh("cd shared; for name in *; do mv $name .$name.icloud; done");
    laptop.failure(&["sync", &folder]);
    assert_eq!(laptop.fingerprint("shared").len(), 1);
}

#[test]
fn a_long_list_of_missing_files_is_cut_short() {
    let home = machine();
    for month in 1..=7 {
        home.write(&format!("shared/.canary-2025-0{month}-1.txt.icloud"), "bplist00");
    }
    assert!(home.failure(&["sync", "./shared"]).contains("canary-2025-03-1.txt, and 2 more;"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_gives_an_error_when_read_is_named() {
    let (laptop, desktop, folder) = two_machines_and_a_folder();
    sync(&laptop, &folder);
    let file = laptop.fingerprint("shared").remove(0).0;
    // This is what a Mac answers for a file that is online only, when it may not download it.
    let mut traced = desktop.command("strace");
    traced.args(["-o", "trace", "-e", "inject=read:error=EDEADLK", "-P"]).arg(&file);
    let output = traced.args([crate::support::BINARY, "sync", &folder]).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(complaint.contains(".txt (Resource deadlock"), "{complaint}");
}

#[test]
fn a_setting_that_another_machine_has_chosen_is_named_until_the_two_agree() {
    let (laptop, desktop, folder) = two_machines_and_a_folder();
    laptop.run(&["config", "week_hours", "30"]);
    assert_eq!(sync(&laptop, &folder), "sent 6 events, received 0 events");
    let said = sync(&desktop, &folder);
    assert!(
        said.ends_with("differ by week_hours; run `canary config week_hours 30` here"),
        "{said}"
    );

    laptop.run(&["config", "--unset", "week_hours"]);
    sync(&laptop, &folder);
    assert_eq!(sync(&desktop, &folder), NOTHING);
}

#[test]
fn the_settings_of_a_machine_that_has_long_written_nothing_are_passed_over() {
    let (laptop, mut desktop, folder) = two_machines_and_a_folder();
    laptop.run(&["config", "week_hours", "30"]);
    sync(&laptop, &folder);
    desktop.now += 60 * 86_400;
    assert_eq!(sync(&desktop, &folder), "sent 3 events, received 6 events");
}
