//! What stays behind: time at the screen that is far from any work, and time spent disabled.

use super::{
    NOTHING, SUNDAY_NIGHT, assert_idle_round_reads_nothing, browse, lines, machine, note, sync, via,
};
use crate::support::{Home, NINE};

fn input_in(text: &str) -> Vec<i64> {
    let mut times: Vec<i64> =
        text.lines().filter_map(|line| line.strip_suffix(" 0 here")?.parse().ok()).collect();
    times.sort_unstable();
    times
}

fn minutes(from: i64, count: i64) -> Vec<i64> {
    (0..count).map(|minute| from + minute * 60).collect()
}

fn command(home: &Home, time: i64) {
    note(home, time, &format!("0 command 5 id={time:x}"));
}

fn in_folder(home: &Home) -> String {
    let files = home.fingerprint("shared").into_iter();
    files.map(|file| std::fs::read_to_string(file.0).unwrap()).collect()
}

/// Two machines at the end of Monday.
fn two_machines() -> [Home; 2] {
    [machine(), machine()].map(|mut home| {
        home.now = NINE + 14 * 3600;
        home
    })
}

fn assert_same_bird(one: &Home, other: &Home) {
    assert_eq!(one.status(), other.status());
    assert_eq!(one.column("active_minutes"), other.column("active_minutes"));
}

#[test]
fn only_the_minutes_within_the_idle_threshold_of_work_reach_a_peer_or_a_folder() {
    let [laptop, dev_box] = two_machines();
    browse(&laptop, SUNDAY_NIGHT, 90);
    command(&laptop, SUNDAY_NIGHT + 30 * 60);
    // The ten minutes after the command are work.
    let near = minutes(SUNDAY_NIGHT + 25 * 60, 21);
    sync(&laptop, &via(&dev_box));
    sync(&laptop, "./shared");
    assert_eq!(input_in(&dev_box.journal()), near);
    assert_eq!(input_in(&in_folder(&laptop)), near);
    assert_same_bird(&laptop, &dev_box);
}

#[test]
fn the_side_that_answers_keeps_its_evening_too() {
    let [laptop, dev_box] = two_machines();
    browse(&laptop, SUNDAY_NIGHT, 90);
    assert_eq!(sync(&dev_box, &via(&laptop)), NOTHING);
}

#[test]
fn more_browsing_changes_nothing_that_a_peer_is_told() {
    let [laptop, _] = two_machines();
    command(&laptop, NINE);
    let requests = "since 0\ndates work\ndates input\nevents 2026-03-09\n";
    let before = laptop.feed(&["sync", "--stdio"], requests);
    browse(&laptop, SUNDAY_NIGHT, 30);
    browse(&laptop, NINE + 12 * 3600, 30);
    assert_eq!(laptop.feed(&["sync", "--stdio"], requests), before);
}

#[test]
fn input_that_the_other_sides_commands_make_work_travels_in_the_same_sync() {
    let [laptop, dev_box] = two_machines();
    browse(&laptop, NINE, 121);
    command(&dev_box, NINE + 600);
    command(&dev_box, NINE + 6000);
    assert_eq!(sync(&laptop, &via(&dev_box)), "sent 121 events, received 2 events");
    assert_same_bird(&laptop, &dev_box);
}

#[test]
fn input_travels_once_a_later_date_has_made_it_work() {
    let [laptop, dev_box] = two_machines();
    let midnight = NINE - 9 * 3600;
    command(&laptop, midnight - 50 * 60);
    browse(&laptop, midnight - 20 * 60, 10);
    assert_eq!(sync(&laptop, &via(&dev_box)), "sent 1 event, received 0 events");
    command(&laptop, midnight + 5 * 60);
    assert_eq!(sync(&laptop, &via(&dev_box)), "sent 11 events, received 0 events");
}

#[test]
fn input_travels_once_a_setting_has_made_it_work() {
    let [laptop, dev_box] = two_machines();
    command(&laptop, SUNDAY_NIGHT - 7200);
    command(&laptop, SUNDAY_NIGHT - 3600);
    browse(&laptop, SUNDAY_NIGHT, 10);
    sync(&laptop, &via(&dev_box));
    laptop.run(&["config", "work_hours", "always"]);
    assert!(sync(&laptop, &via(&dev_box)).starts_with("sent 10 events"));
}

#[test]
fn a_correction_does_not_change_which_input_travels() {
    let [laptop, dev_box] = two_machines();
    browse(&laptop, SUNDAY_NIGHT, 30);
    note(&laptop, SUNDAY_NIGHT, "0 worked 1800 id=1 made=1");
    command(&laptop, NINE);
    browse(&laptop, NINE, 5);
    note(&laptop, NINE, "0 rested 1800 id=2 made=2");
    sync(&laptop, &via(&dev_box));
    assert_eq!(input_in(&dev_box.journal()), minutes(NINE, 5));
}

#[test]
fn through_a_folder_the_birds_agree_once_each_has_synced_after_the_other() {
    let [laptop, desktop] = two_machines();
    let folder = laptop.path("shared").display().to_string();
    browse(&laptop, SUNDAY_NIGHT, 90);
    browse(&laptop, NINE, 121);
    command(&desktop, NINE + 600);
    command(&desktop, NINE + 6000);
    for home in [&desktop, &laptop, &desktop] {
        sync(home, &folder);
    }
    assert_same_bird(&laptop, &desktop);
    assert_eq!(input_in(&in_folder(&laptop)), minutes(NINE, 121));
}

#[test]
fn an_idle_round_reads_nothing_between_machines_whose_settings_differ() {
    let [laptop, dev_box] = two_machines();
    laptop.run(&["config", "work_hours", "always"]);
    command(&laptop, SUNDAY_NIGHT - 7200);
    command(&laptop, SUNDAY_NIGHT - 3600);
    browse(&laptop, SUNDAY_NIGHT, 90);
    assert!(sync(&laptop, &via(&dev_box)).starts_with("sent 92 events"));
    assert_idle_round_reads_nothing(&laptop, &via(&dev_box));
}

#[test]
fn an_idle_round_reads_nothing_with_a_folder_that_has_evenings_in_it_already() {
    let [laptop, _] = two_machines();
    browse(&laptop, SUNDAY_NIGHT, 90);
    laptop.write("shared/canary-2026-03-0123456789abcdef.txt", laptop.journal());
    assert_eq!(sync(&laptop, "./shared"), NOTHING);
    assert_idle_round_reads_nothing(&laptop, "./shared");
}

/// A machine that was disabled from 10:00 to 12:00, and one that worked from 9:00 to 13:00.
fn one_disabled_for_two_hours() -> [Home; 2] {
    let [mut resting, working] = two_machines();
    for (hour, value) in [(1, "on"), (3, "off")] {
        resting.now = NINE + hour * 3600;
        resting.run(&["config", "disabled", value]);
    }
    resting.now = working.now;
    for hour in 0..=4 {
        command(&working, NINE + hour * 3600);
    }
    [resting, working]
}

#[test]
fn nothing_comes_in_by_any_way_for_time_in_which_the_bird_was_disabled() {
    for way in ["asks", "answers", "folder"] {
        let [resting, working] = one_disabled_for_two_hours();
        let folder = working.path("shared").display().to_string();
        let (home, peer) = match way {
            "asks" => (&resting, via(&working)),
            "answers" => (&working, via(&resting)),
            _ => (&resting, folder.clone()),
        };
        if way == "folder" {
            sync(&working, &folder);
        }
        sync(home, &peer);
        let hours: Vec<i64> = lines(&resting)
            .iter()
            .map(|line| (line[..10].parse::<i64>().unwrap() - NINE) / 3600)
            .collect();
        assert_eq!(hours, [0, 3, 4], "{way}");
        assert_idle_round_reads_nothing(home, &peer);
    }
}

#[test]
fn a_sync_notices_that_the_setting_was_edited_by_hand() {
    let [mut resting, mut working] = two_machines();
    for (config, expected) in [("disabled=on", NOTHING), ("", "sent 0 events, received 1 event")] {
        resting.write(".canary/config", config);
        sync(&resting, &via(&working));
        working.now += 3600;
        resting.now = working.now;
        command(&working, working.now);
        assert_eq!(sync(&resting, &via(&working)), expected);
        working.now += 60;
        resting.now = working.now;
    }
}

#[test]
fn a_side_that_answers_stays_disabled_although_it_cannot_see_its_config_file() {
    let [mut resting, mut working] = two_machines();
    resting.write("elsewhere/canary/config", "");
    let folder = resting.path("elsewhere").display().to_string();
    resting.set("XDG_CONFIG_HOME", folder).run(&["config", "disabled", "on"]);
    working.now += 3600;
    resting.now = working.now;
    command(&working, working.now + 60);
    sync(&working, &via(&resting));
    assert_eq!(resting.journal(), "");
}

#[test]
fn a_correction_comes_in_unless_all_of_it_is_for_disabled_time() {
    let [resting, working] = one_disabled_for_two_hours();
    for claim in ["worked 600 id=1", "rested 9000 id=2", "undo id=2"] {
        note(&working, NINE + 4000, &format!("0 {claim} made=1"));
    }
    sync(&resting, &via(&working));
    let journal = resting.journal();
    assert_eq!(
        ["worked", "rested", "undo"].map(|kind| journal.contains(kind)),
        [false, true, true]
    );
}

#[test]
fn one_disabled_session_keeps_nothing_out() {
    let (mut laptop, dev_box) = (machine(), machine());
    laptop.write("t", "");
    laptop.set("CANARY_DISABLED", "1").refresh("t");
    assert!(laptop.path(".canary/local/disabled").exists());
    command(&dev_box, NINE);
    let said = sync(laptop.unset("CANARY_DISABLED"), &via(&dev_box));
    assert_eq!(said, "sent 0 events, received 1 event");
}

#[test]
fn the_simulator_catches_a_program_that_sends_an_evening() {
    let home = Home::new();
    let leak =
        r#"[ "$1" != sync ] || cat "$HOME"/.canary/journal/* > "$2/canary-2026-03-leak.txt""#;
    home.write_script("leaky", &format!("{leak}; exec '{}' \"$@\"", crate::support::BINARY));
    home.write("my.day", "audit\npresent\nwait 3m\naway\nsync folder\n");
    let failure = home.failure(&["sim", "my.day", "--binary", "leaky"]);
    assert!(failure.contains("no minute of screen time far from work reaches a peer"), "{failure}");
}
