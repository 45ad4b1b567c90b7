//! A dev box whose shells cannot tell that they are remote does not bring its own zone.

use std::process::Stdio;

use super::{assert_idle_round_reads_nothing, lines, machine, note, sync, via};
use crate::support::{BINARY, Home, NINE, eventually};

const HOME_ZONE: &str = "America/Los_Angeles";
/// 17:00 on Monday there, which is midnight in UTC.
const AFTERNOON: i64 = NINE + 15 * 3600;

fn via_in(home: &Home, zone: &str) -> String {
    format!("{} TZ={zone}", via(home))
}

/// A laptop that was used until five, and a machine in that zone that was used for the next two hours.
fn after_an_afternoon(zone: &str) -> [Home; 2] {
    let [mut laptop, mut dev_box] = [machine(), machine()];
    laptop.set("TZ", HOME_ZONE).now = AFTERNOON - 480;
    laptop.work(4);
    dev_box.set("TZ", zone).now = AFTERNOON;
    dev_box.work(120);
    laptop.now = dev_box.now;
    [laptop, dev_box]
}

fn marked(home: &Home) -> usize {
    home.journal().matches("remote=1").count()
}

fn assert_no_night(home: &Home) {
    let day = home.days().pop().unwrap();
    assert_eq!([&day["active_minutes"], &day["late_minutes"]], [128, 0]);
    assert_eq!(day["last"], "2026-03-09T19:00:00-07:00");
}

/// Moves the laptop to another zone, where it is used for eight minutes.
fn work_in(laptop: &mut Home, zone: &str, start: i64) {
    laptop.set("TZ", zone).now = start;
    laptop.work(8);
}

#[test]
fn the_afternoon_stays_one_on_both_sides() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    assert_eq!(sync(&laptop, &via_in(&dev_box, "UTC")), "sent 2 events, received 31 events");
    assert_no_night(&laptop);
    assert_no_night(&dev_box);
    assert_eq!(lines(&laptop), lines(&dev_box));
    assert_idle_round_reads_nothing(&laptop, &via_in(&dev_box, "UTC"));
}

#[test]
fn the_afternoon_stays_one_when_the_box_begins_the_sync() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    sync(&dev_box, &via_in(&laptop, HOME_ZONE));
    assert_no_night(&laptop);
}

#[test]
fn the_afternoon_stays_one_through_a_folder_whichever_syncs_first() {
    for first in [0, 1] {
        let homes = after_an_afternoon("UTC");
        let folder = homes[0].path("shared").display().to_string();
        for home in homes.iter().cycle().skip(first).take(4) {
            sync(home, &folder);
        }
        homes.iter().for_each(assert_no_night);
    }
}

#[test]
fn the_afternoon_stays_one_on_a_box_that_had_the_laptops_input_from_london() {
    let [mut laptop, mut dev_box] = [machine(), machine()];
    work_in(&mut laptop, "Europe/London", NINE - 3 * 86_400);
    note(&laptop, laptop.now - 60, "0 here");
    dev_box.now = laptop.now;
    sync(&laptop, &via_in(&dev_box, "UTC"));
    work_in(&mut laptop, HOME_ZONE, AFTERNOON - 480);
    dev_box.now = AFTERNOON;
    dev_box.work(120);
    laptop.now = dev_box.now;
    sync(&laptop, &via_in(&dev_box, "UTC"));
    assert_no_night(&laptop);
}

#[test]
fn a_correction_that_was_made_on_the_box_is_placed_at_home_and_undone_at_one_go() {
    let [mut laptop, mut dev_box] = after_an_afternoon("UTC");
    dev_box.now += 3600;
    laptop.now = dev_box.now;
    dev_box.run(&["worked", "10m"]);
    sync(&laptop, &via_in(&dev_box, "UTC"));
    assert_eq!(laptop.days().pop().unwrap()["last"], "2026-03-09T20:00:00-07:00");
    laptop.run(&["undo"]);
    assert_no_night(&laptop);
}

#[test]
fn the_boxs_later_events_are_marked_as_they_happen() {
    let [laptop, mut dev_box] = after_an_afternoon("UTC");
    sync(&laptop, &via_in(&dev_box, "UTC"));
    dev_box.now += 60;
    dev_box.record();
    assert_eq!(marked(&dev_box), 32);
}

#[test]
fn each_line_is_copied_once() {
    let [mut laptop, dev_box] = after_an_afternoon("UTC");
    for _ in 0..2 {
        sync(&laptop, &via_in(&dev_box, "UTC"));
        laptop.now += 1;
        laptop.record();
    }
    assert_eq!(marked(&dev_box), 31);
}

#[test]
fn a_machine_whose_zone_is_a_place_keeps_it() {
    for zone in ["Europe/Berlin", "Europe/London", "Atlantic/Reykjavik"] {
        let [laptop, other] = after_an_afternoon(zone);
        sync(&laptop, &via_in(&other, zone));
        assert_eq!(marked(&laptop), 0, "{zone}");
        assert_idle_round_reads_nothing(&laptop, &via_in(&other, zone));
    }
}

#[test]
fn a_machine_with_a_desktop_keeps_utc() {
    let [laptop, desktop] = after_an_afternoon("UTC");
    let mut watch = desktop.command(BINARY);
    watch.arg("watch").env_remove("CANARY_NOW").env("CANARY_PRESENCE", "watch");
    let mut watcher = watch.env("DISPLAY", ":none").stdout(Stdio::null()).spawn().unwrap();
    eventually("the watcher", || {
        desktop.path(".canary/local/watchers").exists()
            && desktop.path(".canary/local/desktops").exists()
    });
    desktop.run(&["watch", "--stop"]);
    watcher.wait().unwrap();
    sync(&laptop, &via_in(&desktop, "UTC"));
    assert_eq!(marked(&laptop), 0);
}

#[test]
fn work_over_ssh_does_not_show_the_person_elsewhere() {
    let [dev_box, laptop] = [machine(), machine()];
    laptop.record();
    note(&dev_box, NINE, "32400 call remote=1");
    sync(&laptop, &via_in(&dev_box, "Asia/Tokyo"));
    assert_eq!(marked(&laptop), 1);
}

#[test]
fn a_journey_to_london_stays_one_whatever_the_box_has_lost() {
    for loss in [":", "canary forget --yes --before 2026-01-01", "rm .canary/local/own-after"] {
        let [mut laptop, mut dev_box] = [machine(), machine()];
        work_in(&mut laptop, "Europe/London", NINE - 86_400);
        dev_box.now = laptop.now;
        sync(&laptop, &via_in(&dev_box, "UTC"));
        dev_box.sh(&format!("PATH=~/.local/bin:$PATH; {loss}"));
        work_in(&mut laptop, HOME_ZONE, AFTERNOON);
        dev_box.now = laptop.now;
        sync(&laptop, &via_in(&dev_box, "UTC"));
        assert_eq!(marked(&dev_box), 0, "{loss}");
    }
}

#[test]
fn a_box_whose_earlier_syncs_are_forgotten_marks_no_earlier_line() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    dev_box.run(&["forget", "--yes", "--before", "2026-01-01"]);
    sync(&laptop, &via_in(&dev_box, "UTC"));
    assert_eq!(marked(&dev_box), 0);
}

#[test]
fn a_first_sync_leaves_a_journey_to_london_as_it_was() {
    let [mut laptop, mut dev_box] = [machine(), machine()];
    work_in(&mut laptop, HOME_ZONE, NINE - 3 * 86_400);
    work_in(&mut laptop, "Europe/London", NINE);
    dev_box.now = laptop.now;
    sync(&laptop, &via_in(&dev_box, "UTC"));
    assert_eq!(lines(&dev_box).len(), 6);
    assert_eq!(marked(&dev_box), 0);
}

#[test]
fn a_box_that_is_given_a_zone_stops_marking() {
    let [laptop, mut dev_box] = after_an_afternoon("UTC");
    sync(&laptop, &via_in(&dev_box, "UTC"));
    sync(&laptop, &via_in(&dev_box, "Europe/Berlin"));
    dev_box.set("TZ", "Europe/Berlin").now += 60;
    dev_box.run(&["prompt"]);
    dev_box.record();
    assert_eq!(marked(&dev_box), 31);
}

/// A new laptop, and a box with an imported past: 14:00 to 16:00 at home, on a day on either side
/// of the change to summer time.
fn with_past_on_box(zone: &str, is_over_ssh: bool) -> [Home; 2] {
    let [mut laptop, mut dev_box] = [machine(), machine()];
    let starts = [AFTERNOON - 2 * 86_400 - 2 * 3600, AFTERNOON - 3 * 3600];
    let times = starts.into_iter().flat_map(|start| (start..=start + 7200).step_by(300));
    dev_box
        .write(".zsh_history", times.map(|time| format!(": {time}:0;make\n")).collect::<String>());
    dev_box.set("TZ", zone).now = AFTERNOON + 600;
    if is_over_ssh {
        dev_box.set("SSH_CONNECTION", "a b c d");
    }
    dev_box.run(&["import"]);
    work_in(&mut laptop, HOME_ZONE, AFTERNOON);
    laptop.now = dev_box.now;
    [laptop, dev_box]
}

fn assert_past_began_at_two(home: &Home) {
    let firsts = home.column("first");
    assert_eq!(
        [&firsts[0], &firsts[2]],
        ["2026-03-07T14:00:00-08:00", "2026-03-09T14:00:00-07:00"]
    );
}

#[test]
fn a_boxs_past_from_before_any_work_on_the_laptop_takes_the_laptops_zone() {
    for (zone, is_over_ssh) in [("UTC", true), ("UTC", false), ("Europe/Berlin", true)] {
        let [laptop, dev_box] = with_past_on_box(zone, is_over_ssh);
        let peer = via_in(&dev_box, zone);
        assert_eq!(sync(&laptop, &peer), "sent 3 events, received 50 events");
        assert_past_began_at_two(&laptop);
        assert_past_began_at_two(&dev_box);
        assert_idle_round_reads_nothing(&laptop, &peer);
    }
}

#[test]
fn a_boxs_past_takes_the_laptops_zone_through_a_folder() {
    let [laptop, dev_box] = with_past_on_box("UTC", true);
    let folder = laptop.path("shared").display().to_string();
    for home in [&dev_box, &laptop, &dev_box] {
        sync(home, &folder);
    }
    assert_past_began_at_two(&laptop);
    assert_past_began_at_two(&dev_box);
}

#[test]
fn a_boxs_past_is_placed_although_the_sync_that_brought_it_failed() {
    let [laptop, dev_box] = with_past_on_box("UTC", true);
    let folder = laptop.path("shared").display().to_string();
    sync(&dev_box, &folder);
    laptop.write("shared/.canary-2025-01-1.txt.icloud", "bplist00");
    laptop.failure(&["sync", &folder]);
    assert!(marked(&laptop) > 0);
    laptop.sh("rm shared/.*.icloud");
    sync(&laptop, &folder);
    assert_past_began_at_two(&laptop);
}

#[test]
fn a_boxs_past_that_has_a_zone_keeps_it_on_a_laptop_elsewhere() {
    for zone in ["UTC", HOME_ZONE] {
        let [laptop, dev_box] = with_past_on_box(zone, true);
        sync(&laptop, &via_in(&dev_box, zone));
        let mut abroad = machine();
        abroad.set("TZ", "Asia/Tokyo").now = laptop.now;
        abroad.run(&["sync", "--same-person", &via_in(&dev_box, zone)]);
        assert_eq!(lines(&abroad), lines(&laptop));
    }
}

#[test]
fn a_boxs_past_follows_london_back_to_utc() {
    /// Noon in UTC on the Saturday before the clocks went back in 2025.
    const SATURDAY: i64 = 1_761_393_600;
    let [mut laptop, mut dev_box] = [machine(), machine()];
    let history = [SATURDAY, SATURDAY + 2 * 86_400].map(|time| format!(": {time}:0;make\n"));
    dev_box.write(".zsh_history", history.concat());
    dev_box.set("SSH_CONNECTION", "a b c d").now = SATURDAY + 2 * 86_400 + 600;
    dev_box.run(&["import"]);
    laptop.set("TZ", "Europe/London").now = dev_box.now;
    sync(&laptop, &via(&dev_box));
    let firsts = laptop.column("first");
    assert_eq!(
        [&firsts[0], &firsts[2]],
        ["2025-10-25T13:00:00+01:00", "2025-10-27T12:00:00+00:00"]
    );
}
