//! What the summary makes of the days on which canary was not there.

use serde_json::{Value, json};

use super::lives::{IMPORTED, Life, SEEN, TURN};
use super::summary::{add_weekdays, headlines};

/// Steady weeks since a Wednesday, with one command in the history long before.
fn installed_last_month() -> Life {
    let life = Life::new();
    life.add(200, 9.0..=9.0, IMPORTED);
    add_weekdays(&life, 0..=36, 2.0, SEEN);
    life
}

#[test]
fn empty_weeks_before_the_install_are_no_surge() {
    let life = installed_last_month();
    life.add(60, 9.0..=9.0, IMPORTED);
    for weeks in [12, 52] {
        let summary = life.summary(weeks);
        assert_eq!(headlines(&summary)[0], "Steady at 10h00 a week");
        assert_eq!(summary["estimated"], Value::Null);
    }
}

#[test]
fn empty_days_before_the_install_are_no_time_off() {
    let weeks = installed_last_month().home.run(&["weeks", "--json"]);
    let weeks: Value = serde_json::from_str(&weeks).unwrap();
    assert_eq!([&weeks["summary"]["last_time_off"], &weeks["last_week_off"]], [&Value::Null; 2]);
}

#[test]
fn an_empty_week_before_the_install_has_no_figures() {
    let home = installed_last_month().home;
    let weeks = home.run(&["weeks", "7"]);
    let rows: Vec<&str> = weeks.lines().collect();
    assert!(rows[1].ends_with("-    -      - -       unknown"), "{weeks}");
    assert!(rows[2].ends_with("in part"), "{weeks}");
    let page = home.run(&["days", "60", "--html", "/dev/stdout"]);
    assert!(page.contains("26 Jan <small>unknown</small></th><td>–</td>"));
}

#[test]
fn a_history_that_ended_long_ago_is_no_fall() {
    let life = Life::new();
    add_weekdays(&life, 120..=150, 1.0, IMPORTED);
    assert_eq!(headlines(&life.summary(52))[0], "Steady at ~5h00 a week, estimated");
    assert_eq!(headlines(&life.summary(12)), ["Nothing known of these days"]);
}

#[test]
fn a_holiday_at_the_start_of_the_view_counts_if_canary_was_there_before() {
    for line in [SEEN, TURN] {
        let life = Life::new();
        add_weekdays(&life, 60..=66, 1.0, line);
        add_weekdays(&life, 0..=10, 1.0, line);
        assert_eq!(headlines(&life.summary(3))[0], "Up from 0m to 5h00 a week, counting time off");
    }
}

#[test]
fn thin_imported_days_are_no_time_off() {
    let life = Life::new();
    for ago in 4..=80 {
        life.add(ago, 9.0..=9.5, IMPORTED);
    }
    add_weekdays(&life, 0..=3, 2.0, SEEN);
    assert!(headlines(&life.summary(12)).contains(&"No 3 days off in a row are known"));
}

#[test]
fn a_gap_within_a_history_is_estimated_time_off() {
    let life = Life::new();
    add_weekdays(&life, 27..=31, 1.0, IMPORTED);
    add_weekdays(&life, 4..=17, 1.0, IMPORTED);
    let summary = life.summary(12);
    assert!(headlines(&summary).contains(&"Last time off ended 22 Feb 2026, estimated"));
    assert_eq!(summary["estimated"]["earliest"]["active_minutes_a_week"], json!(150));
}

#[test]
fn a_first_command_leaves_the_trend_of_the_agents_weeks() {
    let life = Life::new();
    add_weekdays(&life, 0..=80, 1.0, TURN);
    assert_eq!(headlines(&life.summary(12))[0], "Steady at 5h00 a week");
    life.add(0, 12.0..=12.0, SEEN);
    assert_eq!(headlines(&life.summary(12))[0], "Steady at ~5h00 a week, estimated");
}

#[test]
fn work_added_by_hand_before_the_install_is_no_estimate() {
    let home = installed_last_month().home;
    home.run(&["worked", "09:00-12:00", "--day", "2026-02-02"]);
    assert!(home.run(&["weeks", "6"]).contains(" 9h00 "));
}

#[test]
fn this_week_is_compared_only_with_a_week_that_is_known_in_the_same_way() {
    for (last_week, this_week, is_compared) in [
        (Some(SEEN), SEEN, true),
        (Some(IMPORTED), IMPORTED, true),
        (Some(IMPORTED), SEEN, false),
        (None, SEEN, false),
    ] {
        let life = Life::new();
        add_weekdays(&life, 0..=3, 2.0, this_week);
        if let Some(line) = last_week {
            add_weekdays(&life, 4..=10, 2.0, line);
        }
        let days = life.home.run(&["days"]);
        assert_eq!(days.contains("last week"), is_compared, "{days}");
    }
}

#[test]
fn why_calls_an_imported_day_an_estimate_and_sends_nobody_to_doctor() {
    let life = Life::new();
    life.add(1, 9.0..=11.0, IMPORTED);
    let why = life.home.run(&["why", "--day", "yesterday"]);
    assert!(why.contains("This is an estimate") && !why.contains("doctor"), "{why}");
}

#[test]
fn input_after_the_last_work_of_a_day_shows_that_other_windows_were_seen() {
    let life = Life::new();
    life.add(1, 9.0..=11.0, SEEN);
    let is_blind = || life.home.run(&["why", "--day", "yesterday"]).contains("no other windows");
    assert!(is_blind());
    life.add(1, 21.0..=22.0, "here");
    assert!(!is_blind());
}
