//! Made-up lives, written straight into a journal, and what the views show of each.

use std::fmt::Write;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::days::assert_golden;
use crate::support::{Home, NINE};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// Each life is looked at on Thursday, 12 March 2026, at 15:00.
const TODAY: i64 = NINE - 9 * HOUR + 3 * DAY;
const NOW: i64 = TODAY + 15 * HOUR;

pub const SEEN: &str = "command 12 id=1";
pub const IMPORTED: &str = "imported-command 12";
pub const TURN: &str = "turn 9f3a1c22 0000000100000001 claude";

pub struct Life {
    pub home: Home,
}

impl Life {
    pub fn new() -> Self {
        let mut home = Home::new();
        home.now = NOW;
        Self { home }
    }

    /// Writes a line every five minutes, between two hours of a day. They may run past 24.
    pub fn add(&self, days_ago: i64, hours: RangeInclusive<f64>, line: &str) {
        let [from, until] = [hours.start(), hours.end()]
            .map(|hour| TODAY - days_ago * DAY + (hour * 12.0).round() as i64 * 300);
        let times: Vec<i64> = (from..=until.min(NOW)).step_by(300).collect();
        for times in times.chunk_by(|one, next| one / DAY == next / DAY) {
            let mut text = String::new();
            for time in times {
                writeln!(text, "{time} 0 {line}").unwrap();
            }
            let date = chrono::DateTime::from_timestamp(times[0], 0).unwrap().date_naive();
            self.home.append(&format!(".canary/journal/{date}"), text);
        }
    }

    /// Adds a day from 09:00, with an hour for lunch.
    pub fn add_office_day(&self, days_ago: i64, hours: f64, line: &str) {
        self.add(days_ago, 9.0..=12.5, line);
        self.add(days_ago, 13.5..=10.0 + hours, line);
    }

    pub fn summary(&self, weeks: u32) -> Value {
        let json = self.home.run(&["weeks", &weeks.to_string(), "--json"]);
        serde_json::from_str::<Value>(&json).unwrap()["summary"].take()
    }

    fn assert_golden(&self, name: &str, calls: &[&str]) {
        let mut text = String::new();
        for call in calls {
            let args: Vec<&str> = call.split(' ').collect();
            writeln!(text, "$ canary {call}\n{}", self.home.run(&args)).unwrap();
        }
        text += "The summary on the year's page:\n";
        let page = self.home.run(&["days", "365", "--html", "/dev/stdout"]);
        for statement in page.lines().filter(|line| line.starts_with("<div><h2>")) {
            writeln!(text, "{}", statement.replace("<p>", "\n  <p>")).unwrap();
        }
        assert_golden("goldens/other", name, &text);
    }
}

/// Numbers a day from 0, for Monday.
fn weekday(days_ago: i64) -> i64 {
    (3 - days_ago).rem_euclid(7)
}

pub fn weekdays(days_ago: RangeInclusive<i64>) -> impl Iterator<Item = i64> {
    days_ago.filter(|&ago| weekday(ago) < 5)
}

/// Weeks that grow from 38 hours to 68. The evenings come first, and then the weekends.
pub fn creeping_year() -> Life {
    let life = Life::new();
    for ago in (0..=367).filter(|ago| !(201..=214).contains(ago)) {
        let strain = ((339 - ago) as f64 / 308.0).clamp(0.0, 1.0);
        match weekday(ago) {
            0..=3 => life.add_office_day(ago, 8.0 + strain, SEEN),
            4 => life.add_office_day(ago, 6.0 + 3.0 * strain, SEEN),
            5 if strain > 0.55 => life.add(ago, 10.0..=10.0 + 6.0 * strain, SEEN),
            6 if strain > 0.85 => life.add(ago, 14.0..=14.0 + 5.0 * strain, SEEN),
            _ => {}
        }
        if weekday(ago) < 4 && strain > 0.25 {
            life.add(ago, 21.0..=21.0 + 3.0 * strain, SEEN);
        }
    }
    life
}

/// Five nights a week, from 22:00 to half past six.
pub fn night_worker() -> Life {
    let life = Life::new();
    for ago in weekdays(1..=66) {
        life.add(ago, 22.0..=26.0, SEEN);
        life.add(ago, 26.5..=30.5, SEEN);
    }
    life
}

/// Office days, with ten off from Tuesday 17 February to Thursday 26 February.
pub fn holiday() -> Life {
    let life = Life::new();
    for ago in weekdays(0..=80).filter(|ago| !(14..=23).contains(ago)) {
        life.add_office_day(ago, 8.0, SEEN);
    }
    life
}

/// The same eight hours throughout, of which history has three. canary came on a Wednesday.
pub fn imported_past() -> Life {
    let life = Life::new();
    for ago in weekdays(37..=150) {
        life.add(ago, 10.0..=11.5, IMPORTED);
        life.add(ago, 15.0..=16.5, IMPORTED);
    }
    for ago in weekdays(0..=36) {
        life.add_office_day(ago, 8.0, SEEN);
    }
    life
}

pub fn first_day() -> Life {
    let life = Life::new();
    life.add_office_day(0, 8.0, SEEN);
    life
}

#[test]
fn a_creeping_year_matches_its_golden() {
    creeping_year().assert_golden("creeping-year", &["status", "weeks 53", "days"]);
}

#[test]
fn a_night_worker_matches_its_golden() {
    let calls = ["status", "weeks", "days", "why --day yesterday"];
    night_worker().assert_golden("night-worker", &calls);
}

#[test]
fn a_holiday_matches_its_golden() {
    holiday().assert_golden("ten-days-off", &["status", "weeks", "days 25"]);
}

#[test]
fn an_imported_past_beside_a_live_one_matches_its_golden() {
    imported_past().assert_golden("imported-past", &["status", "weeks 22", "days 42"]);
}

#[test]
fn a_first_day_matches_its_golden() {
    first_day().assert_golden("first-day", &["status", "weeks", "days", "why"]);
}

#[test]
fn a_holiday_needs_no_whole_week() {
    let expected = json!({"days": 10, "from": "2026-02-17", "until": "2026-02-26", "may_be_longer": false, "estimated": false});
    assert_eq!(holiday().summary(12)["last_time_off"], expected);
}
