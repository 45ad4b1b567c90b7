//! What is found out about the other side before any line moves.

use super::{NOTHING, lines, machine, note, sync, via};
use crate::shells::Terminal;
use crate::support::{Home, NINE};

fn with_work() -> Home {
    let home = machine();
    home.record();
    home
}

/// A dev box that another laptop syncs with.
fn somebody_elses() -> Home {
    let dev_box = machine();
    sync(&with_work(), &via(&dev_box));
    dev_box
}

#[test]
fn a_side_with_no_state_folder_is_refused_and_gets_none() {
    let dev_box = machine();
    dev_box.sh("rmdir .canary");
    let complaint = with_work().failure(&["sync", &via(&dev_box)]);
    assert!(complaint.contains("no state folder at ") && complaint.contains("`canary setup`"));
    assert!(!dev_box.path(".canary").exists());
}

#[test]
fn a_folder_that_a_purge_has_left_is_no_state_folder() {
    let dev_box = machine();
    dev_box.write(".canary/notes", "mine");
    assert!(with_work().failure(&["sync", &via(&dev_box)]).contains("no state folder"));
}

#[test]
fn a_clock_that_is_over_ten_minutes_out_is_refused() {
    for (error, words) in [(750, "12 min ahead of"), (-12 * 3600, "12h00 behind")] {
        let (laptop, mut dev_box) = (with_work(), with_work());
        dev_box.now += error;
        let complaint = laptop.failure(&["sync", &via(&dev_box)]);
        assert!(complaint.contains(words) && complaint.contains("set the clock"), "{complaint}");
        assert_eq!([lines(&laptop).len(), lines(&dev_box).len()], [1, 1]);
    }
}

#[test]
fn a_side_that_somebody_else_syncs_with_is_refused_even_if_both_were_in_a_call() {
    let (laptop, dev_box) = (with_work(), somebody_elses());
    for home in [&laptop, &dev_box] {
        note(home, NINE, "0 call");
    }
    for _ in 0..2 {
        let complaint = laptop.failure(&["sync", &via(&dev_box)]);
        assert!(complaint.contains("`canary sync --same-person "), "{complaint}");
    }
    assert_eq!([lines(&laptop).len(), lines(&dev_box).len()], [2, 2]);
}

#[test]
fn a_side_that_syncs_through_somebody_elses_folder_is_refused() {
    let dev_box = with_work();
    sync(&dev_box, "./shared");
    assert!(with_work().failure(&["sync", &via(&dev_box)]).contains("no event in common"));
}

#[test]
fn a_second_machine_with_an_event_in_common_is_let_in() {
    let [laptop, desktop, dev_box] = [with_work(), with_work(), machine()];
    sync(&laptop, &via(&dev_box));
    sync(&laptop, &via(&desktop));
    assert_eq!(sync(&desktop, &via(&dev_box)), "sent 1 event, received 0 events");
}

#[test]
fn a_new_laptop_needs_the_flag_only_once() {
    let (laptop, dev_box) = (machine(), machine());
    sync(&machine(), &via(&dev_box));
    laptop.failure(&["sync", &via(&dev_box)]);
    laptop.run(&["sync", "--same-person", &via(&dev_box)]);
    assert_eq!(sync(&laptop, &via(&dev_box)), NOTHING);
}

#[test]
fn on_a_terminal_only_a_yes_lets_a_new_laptop_in() {
    for (answer, outcome) in [("\n", "--same-person"), ("y\n", "received 1 event")] {
        let (laptop, dev_box) = (machine(), somebody_elses());
        laptop.write("peer", via(&dev_box));
        let mut terminal = Terminal::script(&laptop, "$0 sync \"$(cat peer)\"");
        terminal.wait_until("the question", |screen| screen.ends_with("[y/N]"));
        terminal.send(answer);
        // A row may break at a space, which is then lost.
        let screen = terminal.last_screen().replace(['\n', ' '], "");
        assert!(screen.contains(&outcome.replace(' ', "")), "{screen}");
    }
}

#[test]
fn only_the_first_sync_says_whose_folder_it_reached_and_how_many_days_went() {
    let (mut laptop, mut dev_box) = (with_work(), with_work());
    for _ in 0..2 {
        laptop.now += 86_400;
        laptop.record();
    }
    dev_box.now = laptop.now;
    let peer = via(&dev_box) + " USER=dev";
    let said = laptop.run(&["sync", &peer]);
    let folder = dev_box.path(".canary").display().to_string();
    assert!(said.contains("\nThat was the first sync with dev@"), "{said}");
    assert!(
        said.contains(&format!(":{folder}: 3 days went there, and 1 day came here.\n")),
        "{said}"
    );
    assert!(!laptop.run(&["sync", &peer]).contains("first sync"));
    assert!(laptop.run(&["sync", "--status"]).ends_with(&format!(":{folder}\n")));
}

#[test]
fn settings_that_differ_are_named_with_commands_that_mend_them() {
    let (laptop, dev_box) = (machine(), machine());
    laptop.write(
        ".canary/config",
        "work_hours='mon-fri 9-17'\ndebt_max=30\nascii=1\nnight_mult=120\n",
    );
    dev_box.write(".canary/config", "textbook=yes\nnight_mult=0120\n");
    assert_eq!(
        sync(&laptop, &via(&dev_box)).strip_prefix(NOTHING).unwrap(),
        "; the birds differ by textbook, work_hours; run `canary config textbook yes` here, \
         and `canary config work_hours 'mon-fri 9-17'` there"
    );
    laptop.run(&["config", "textbook", "on"]);
    dev_box.run(&["config", "work_hours", "weekdays 9:00-17:00"]);
    assert_eq!(sync(&laptop, &via(&dev_box)), NOTHING);
}
