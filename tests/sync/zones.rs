//! A dev box whose shells cannot tell that they are remote does not bring its own zone.

use super::{NOTHING, assert_idle_round_reads_nothing, lines, machine, note, sync, via};
use crate::support::{Home, NINE};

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

#[test]
fn the_afternoon_stays_one_on_both_sides_whatever_the_boxs_zone() {
    for zone in ["UTC", "Europe/Berlin"] {
        let [laptop, dev_box] = after_an_afternoon(zone);
        assert_eq!(sync(&laptop, &via_in(&dev_box, zone)), "sent 2 events, received 31 events");
        assert_no_night(&laptop);
        assert_no_night(&dev_box);
        assert_eq!(lines(&laptop), lines(&dev_box));
        assert_idle_round_reads_nothing(&laptop, &via_in(&dev_box, zone));
    }
}

#[test]
fn the_afternoon_stays_one_when_a_box_in_utc_begins_the_sync() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    sync(&dev_box, &via_in(&laptop, HOME_ZONE));
    assert_no_night(&laptop);
}

#[test]
fn the_afternoon_stays_one_through_a_folder() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    let folder = laptop.path("shared").display().to_string();
    for home in [&laptop, &dev_box, &laptop] {
        sync(home, &folder);
    }
    assert_no_night(&laptop);
}

#[test]
fn a_correction_that_was_made_on_the_box_is_marked_too() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    dev_box.run(&["worked", "10m"]);
    sync(&laptop, &via_in(&dev_box, "UTC"));
    assert_eq!(marked(&laptop), 32);
}

#[test]
fn marking_leaves_every_other_line_as_it_was() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    for line in ["0 call remote=1", "3600 call", "0 nap minutes=20"] {
        note(&dev_box, NINE - 86_400, line);
    }
    let before = dev_box.fingerprint(".canary/journal/2026-03-08");
    sync(&laptop, &via_in(&dev_box, "UTC"));
    assert_eq!(dev_box.fingerprint(".canary/journal/2026-03-08"), before);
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
fn a_machine_with_a_screen_of_its_own_keeps_its_zone() {
    let [laptop, desktop] = after_an_afternoon("Europe/Berlin");
    note(&desktop, NINE - 86_400, "3600 here");
    sync(&laptop, &via_in(&desktop, "Europe/Berlin"));
    assert_eq!([marked(&desktop), marked(&laptop)], [0, 0]);
}

#[test]
fn a_shell_that_is_remote_itself_gives_its_zone_to_nobody() {
    let [laptop, mut dev_box] = after_an_afternoon("Europe/Berlin");
    sync(dev_box.set("SSH_CONNECTION", "far"), &via_in(&laptop, HOME_ZONE));
    assert_eq!(marked(&laptop), 0);
}

#[test]
fn lines_from_before_an_earlier_sync_stay_as_they_are() {
    let [mut laptop, dev_box] = [machine(), machine()];
    laptop.set("TZ", "Europe/London").record();
    sync(&laptop, &via_in(&dev_box, "UTC"));
    assert_eq!(sync(laptop.set("TZ", HOME_ZONE), &via_in(&dev_box, "UTC")), NOTHING);
    assert_eq!(marked(&dev_box), 0);
}

#[test]
fn a_machine_gets_its_zone_back_once_the_person_is_in_it() {
    let [mut laptop, desktop] = after_an_afternoon("Europe/Berlin");
    let peer = via_in(&desktop, "Europe/Berlin");
    let mark = desktop.path(".canary/local/prompt/always-remote");
    sync(&laptop, &peer);
    assert!(mark.exists());
    sync(laptop.set("TZ", "Europe/Berlin"), &peer);
    assert!(!mark.exists());
}

#[test]
fn a_journal_that_cannot_be_marked_stops_the_sync() {
    let [laptop, dev_box] = after_an_afternoon("UTC");
    dev_box.sh("mkdir .canary/journal/2026-03-10.draft");
    assert!(
        laptop
            .failure(&["sync", &via_in(&dev_box, "UTC")])
            .contains("on the other side: cannot write")
    );
    assert_eq!(lines(&laptop).len(), 2);
}
