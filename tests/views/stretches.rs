//! The stretches that `canary why` lists, and the corrections that are typed from them.

use serde_json::{Value, json};

use super::lives::{IMPORTED, Life, SEEN};

fn stretches(life: &Life, day: &str) -> Vec<String> {
    let why: Value =
        serde_json::from_str(&life.home.run(&["why", "--json", "--day", day])).unwrap();
    let mut rows = Vec::new();
    for stretch in why["stretches"].as_array().unwrap() {
        let [from, until, facts] =
            ["from", "until", "facts"].map(|key| stretch[key].as_str().unwrap());
        rows.push(format!("{}-{} {facts}", &from[11..16], &until[11..16]));
    }
    rows
}

/// Runs the correction that the page of a day gives as its example.
fn type_example(life: &Life, day: &str) {
    let page = life.home.run(&["why", "--day", day]);
    let row = page.lines().find(|row| row.starts_with("To ")).unwrap();
    let (_, command) = row.split_once("canary ").unwrap();
    life.home.run(&command.split(' ').collect::<Vec<_>>());
}

#[test]
fn each_stretch_says_what_it_rests_on() {
    let life = Life::new();
    life.add(1, 8.0..=8.5, IMPORTED);
    life.add(1, 9.0..=9.5, SEEN);
    life.add(1, 9.5..=10.0, "here");
    life.add(1, 11.0..=11.5, "call");
    life.add(1, 12.0..=12.5, "presence");
    life.add(1, 20.0..=21.0, "here");
    life.home.run(&["worked", "14:00-15:00", "yesterday"]);
    life.home.run(&["rested", "12:20-12:30", "yesterday"]);
    assert_eq!(
        stretches(&life, "yesterday"),
        [
            "08:00-08:30 7 commands, from imported history",
            "09:00-10:00 7 commands, time at the screen",
            "11:00-11:30 7 min in calls",
            "12:00-12:20 typing",
            "12:20-12:30 not counted: struck out by you",
            "14:00-15:00 added by you",
            "20:00-21:00 not counted: too far from any work",
        ]
    );
}

#[test]
fn a_day_with_nothing_but_uncounted_time_can_be_corrected_from_its_page() {
    let life = Life::new();
    life.add(5, 10.0..=12.5, "here");
    type_example(&life, "saturday");
    assert_eq!(life.home.days()[0]["active_minutes"], 150);
}

#[test]
fn a_stretch_after_a_nights_dawn_is_corrected_on_the_right_date() {
    let life = Life::new();
    life.add(3, 22.0..=28.5, SEEN);
    life.add(3, 29.0..=30.0, SEEN);
    type_example(&life, "monday");
    assert_eq!(life.home.days()[0]["active_minutes"], 390);
}

#[test]
fn an_early_start_is_corrected_on_the_right_date() {
    let life = Life::new();
    life.add(3, 9.0..=10.0, SEEN);
    life.add(1, 2.5..=6.0, SEEN);
    type_example(&life, "wednesday");
    assert_eq!(life.home.column("active_minutes"), json!([60, null, null, 0]));
}

#[test]
fn uncounted_time_is_split_between_two_days_as_their_totals_are() {
    let life = Life::new();
    life.add(3, 17.0..=18.0, SEEN);
    life.add(3, 23.0..=27.0, "here");
    life.add(2, 12.0..=13.0, SEEN);
    assert_eq!(life.home.column("uncounted_minutes"), json!([179, 61, 0, 0]));
    assert!(stretches(&life, "monday")[1].starts_with("23:00-01:59 not counted"));
    assert!(stretches(&life, "tuesday")[0].starts_with("01:59-03:00 not counted"));
}
