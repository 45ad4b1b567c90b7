//! The summary at the edges of its rules.

use serde_json::{Value, json};

use super::lives::{IMPORTED, Life, SEEN, TURN, weekdays};

/// Works from 09:00 on each weekday among these days.
pub fn add_weekdays(life: &Life, days_ago: std::ops::RangeInclusive<i64>, hours: f64, line: &str) {
    for ago in weekdays(days_ago) {
        life.add(ago, 9.0..=9.0 + hours, line);
    }
}

pub fn headlines(summary: &Value) -> Vec<&str> {
    let statements = summary["statements"].as_array().unwrap().iter();
    statements.map(|statement| statement["headline"].as_str().unwrap()).collect()
}

#[test]
fn the_last_four_full_weeks_are_compared_with_the_earliest_four() {
    let life = Life::new();
    add_weekdays(&life, 46..=73, 3.0, SEEN);
    add_weekdays(&life, 32..=45, 5.0, SEEN);
    add_weekdays(&life, 4..=31, 1.0, SEEN);
    add_weekdays(&life, 0..=3, 5.0, SEEN);
    let summary = life.summary(12);
    let trend = &summary["seen"];
    assert_eq!(
        [&trend["earliest"]["from"], &trend["earliest"]["until"]],
        ["2025-12-29", "2026-01-25"]
    );
    assert_eq!([&trend["latest"]["from"], &trend["latest"]["until"]], ["2026-02-09", "2026-03-08"]);
    assert_eq!(trend["difference_minutes"], -600);
    assert_eq!(headlines(&summary)[0], "Down from 15h00 to 5h00 a week");
}

#[test]
fn installing_canary_is_no_surge() {
    let life = Life::new();
    add_weekdays(&life, 16..=31, 1.0, IMPORTED);
    add_weekdays(&life, 0..=15, 4.0, SEEN);
    let summary = life.summary(12);
    assert_eq!(headlines(&summary)[..2], ["20h00 in a week", "Steady at ~5h00 a week, estimated"]);
    // The week between them has both kinds of day.
    assert_eq!(summary["estimated"]["latest"]["until"], "2026-02-22");
    assert_eq!(summary["seen"]["latest"]["from"], "2026-03-02");
}

#[test]
fn weeks_from_transcripts_alone_are_not_compared_with_weeks_that_were_seen() {
    let life = Life::new();
    add_weekdays(&life, 18..=31, 1.0, TURN);
    add_weekdays(&life, 0..=17, 4.0, SEEN);
    assert!(life.home.run(&["weeks"]).contains(" ~5h00 "));
    assert_eq!(life.summary(12)["seen"]["earliest"]["from"], "2026-02-23");
}

#[test]
fn weeks_whose_hours_are_gone_are_not_compared() {
    let life = Life::new();
    life.home.write(".canary/history", "20507 60\n20508 60\n");
    add_weekdays(&life, 0..=10, 4.0, SEEN);
    assert_eq!(life.summary(12)["seen"]["earliest"], Value::Null);
}

#[test]
fn a_run_goes_on_until_a_day_off_is_over() {
    let mut life = Life::new();
    add_weekdays(&life, 1..=3, 1.0, SEEN);
    let run = json!({"days": 3, "from": "2026-03-09", "until": "2026-03-11", "may_be_longer": false, "estimated": false});
    assert_eq!(life.summary(12)["current_run"], run);
    life.home.now += 86_400;
    let summary = life.summary(12);
    assert_eq!([&summary["current_run"], &summary["longest_run"]], [&Value::Null, &run]);
}

#[test]
fn a_run_that_began_before_the_view_says_so() {
    let life = Life::new();
    for ago in 0..=20 {
        life.add(ago, 9.0..=10.0, SEEN);
    }
    assert!(headlines(&life.summary(1)).contains(&"4 days or more in a row at work"));
}

#[test]
fn months_of_work_are_not_denied_after_time_off() {
    let life = Life::new();
    add_weekdays(&life, 70..=100, 1.0, SEEN);
    life.home.run(&["days", "--html", "page"]);
    let views = [life.home.run(&["days"]), life.home.run(&["weeks", "2"]), life.home.read("page")];
    for view in views.map(|view| view.replace('\n', " ")) {
        assert!(view.contains("The record goes back 101 days, to 2 Dec 2025."), "{view}");
        assert!(!view.contains("No work is known"), "{view}");
    }
    assert!(life.home.run(&["why"]).contains("There was no work in the 64 days before."));
}

#[test]
fn nothing_is_said_of_a_yesterday_that_is_not_in_view() {
    let mut life = Life::new();
    for ago in 4..=20 {
        life.add(ago, 9.0..=10.0, SEEN);
    }
    life.add(3, 9.0..=9.5, SEEN);
    life.home.now -= 3 * 86_400;
    let statement = &life.summary(1)["statements"][1];
    assert_eq!(statement["headline"], "Not a day at work so far");
    assert_eq!(statement["text"], "Today, 9 Mar 2026, has less than an hour of work so far.");
}

#[test]
fn time_off_goes_on_until_a_day_at_work() {
    let life = Life::new();
    add_weekdays(&life, 10..=31, 1.0, SEEN);
    assert!(headlines(&life.summary(12)).contains(&"Off since 3 Mar 2026"));
    life.add(0, 9.0..=9.5, SEEN);
    assert!(headlines(&life.summary(1)).contains(&"Off since 9 Mar 2026 or earlier"));
    life.add(0, 10.0..=11.0, SEEN);
    assert!(headlines(&life.summary(12)).contains(&"Last time off ended 11 Mar 2026"));
}

#[test]
fn the_headline_of_late_and_weekend_hours_has_their_rate_and_their_dates() {
    let life = Life::new();
    add_weekdays(&life, 0..=31, 1.0, SEEN);
    life.add(5, 9.0..=12.0, SEEN);
    let headline = "0m a week late and 1h30 a week at weekends, 23 Feb to 8 Mar 2026";
    assert_eq!(headlines(&life.summary(12)).last(), Some(&headline));
}

#[test]
fn a_reset_leaves_todays_hours_in_the_report() {
    let life = Life::new();
    add_weekdays(&life, 0..=1, 2.0, SEEN);
    life.home.run(&["reset"]);
    assert!(life.home.run(&[]).contains(" 2h00 today · 4h00 of 40h this week"));
}
