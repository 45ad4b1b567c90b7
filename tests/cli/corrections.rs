//! `worked`, `rested` and `undo`.

use serde_json::json;

use crate::support::{Home, NINE};

const DAY: i64 = 86_400;

fn args(call: &str) -> Vec<&str> {
    call.split(' ').collect()
}

/// Monday from nine to eleven, and Tuesday from nine to ten, which is now.
fn two_mornings() -> Home {
    let mut home = Home::new();
    home.work(120);
    home.now = NINE + DAY;
    home.work(60);
    home
}

#[test]
fn each_says_the_span_the_minutes_that_it_changed_and_the_new_total() {
    let home = two_mornings();
    for (call, change, total, minutes) in [
        (
            "worked 90m",
            "worked from 08:30 to 10:00 on Tue 10 Mar: 30 minutes gained",
            "Tue 10 Mar has 1 h 30 min",
            [120, 90],
        ),
        (
            "worked 1h",
            "worked from 09:00 to 10:00 on Tue 10 Mar: no minute gained or lost",
            "Tue 10 Mar has 1 h 30 min",
            [120, 90],
        ),
        (
            "worked 2pm-3:45pm --day yesterday",
            "worked from 14:00 to 15:45 on Mon 9 Mar: 105 minutes gained",
            "Mon 9 Mar has 3 h 45 min",
            [225, 90],
        ),
        (
            "worked 23:00-01:00 --day monday",
            "worked from 23:00 to 01:00 on Mon 9 Mar: 120 minutes gained",
            "Mon 9 Mar has 5 h 45 min",
            [345, 90],
        ),
        (
            "worked 1:00-1:30 --day 2026-03-09",
            "worked from 01:00 to 01:30 on Tue 10 Mar: 30 minutes gained",
            "Mon 9 Mar has 6 h 15 min",
            [375, 90],
        ),
        (
            "rested 14:30-15:00 --day yesterday",
            "rested from 14:30 to 15:00 on Mon 9 Mar: 30 minutes lost",
            "Mon 9 Mar has 5 h 45 min",
            [345, 90],
        ),
    ] {
        let said = home.run(&args(call));
        let status = home.status();
        let bird =
            format!("The bird is {} at {}.", status["band"].as_str().unwrap(), status["score"]);
        assert_eq!(said, format!("{change}\n{total} of work. {bird}\n"));
        assert_eq!(home.column("active_minutes"), json!(minutes), "{call}");
    }
}

#[test]
fn the_later_of_two_wins_and_undo_takes_each_back_in_turn() {
    let home = two_mornings();
    let mut earlier = Vec::new();
    for (call, minutes) in [
        ("rested --day yesterday", json!([60])),
        ("worked 10:00-10:30 --day yesterday", json!([30, 60])),
        ("worked 8-9", json!([30, 120])),
        ("rested 8:10-8:40", json!([30, 90])),
        ("reset", json!([30, 90])),
    ] {
        earlier.push((home.answers(), args(call)[0]));
        home.run(&args(call));
        assert_eq!(home.column("active_minutes"), minutes, "{call}");
    }
    for (answers, word) in earlier.into_iter().rev() {
        assert!(home.run(&["undo"]).starts_with(&format!("took back \"{word} ")));
        assert_eq!(home.answers(), answers, "{word}");
    }
    assert!(home.failure(&["undo"]).contains("there is no worked, rested or reset to undo"));
}

#[test]
fn a_reset_parts_the_commands_of_its_own_second() {
    let home = Home::new();
    home.run(&["worked", "1m"]);
    for call in ["record a", "record b", "reset", "record c"] {
        home.run(&args(call));
    }
    assert_eq!((home.today("commands"), home.column("commands")), (1, json!([3])));
}

#[test]
fn a_day_of_months_ago_can_be_corrected_and_the_correction_undone() {
    let mut home = two_mornings();
    home.now += 300 * DAY;
    let said = home.run(&args("worked 20:00-02:00 --day 2026-03-10"));
    assert!(said.contains("360 minutes gained\nTue 10 Mar has 7 h 0 min"), "{said}");
    assert_eq!(home.column("active_minutes")[1], 420);
    assert!(home.run(&["undo"]).contains("360 minutes lost"));
}

#[test]
fn a_day_that_has_only_its_peak_or_one_event_can_be_struck_out() {
    let home = Home::new();
    home.write(".canary/history", "20520 90\n");
    home.record();
    assert!(home.score() > 1);
    home.run(&args("rested --day yesterday"));
    assert_eq!(home.score(), 1);
    home.run(&args("rested --day today"));
    assert_eq!(home.today("commands"), 0);
}

#[test]
fn what_cannot_be_meant_is_refused_with_the_reason_and_adds_nothing() {
    let home = two_mornings();
    let journal = home.journal();
    for (call, status, reason) in [
        ("worked", 2, "required"),
        ("worked 90", 2, "neither a length"),
        ("worked -5m", 2, "neither a length"),
        ("worked 0m", 2, "from 1m to 24h"),
        ("rested 24h1s", 2, "from 1m to 24h"),
        ("worked 9-5", 2, "add am or pm"),
        ("worked 9:00-9:00", 2, "ends when it starts"),
        ("worked 9:30-10:01", 1, "has yet to end; for an earlier day, add --day"),
        ("rested 8-9 --day 2026-03-11", 1, "has yet to end"),
        ("worked 1h --day yesterday", 1, "a length ends now"),
        ("worked --day yesterday", 1, "say when"),
        ("worked 8-9 --day soon", 1, "soon is not a date"),
        ("rested --day sunday", 1, "2026-03-08 has no work"),
    ] {
        let output = home.output(&args(call), "");
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(status) && stderr.contains(reason),
            "{call}: {stderr}"
        );
    }
    assert_eq!(home.journal(), journal);
}

#[test]
fn a_span_across_a_change_of_the_clocks_lasts_as_long_as_it_really_did() {
    let mut home = Home::new();
    home.set("TZ", "Europe/Rome").now = NINE + 21 * DAY;
    assert!(home.run(&args("worked 01:00-04:00 --day 2026-03-28")).contains("120 minutes gained"));
}
