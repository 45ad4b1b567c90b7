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
            "Tue 10 Mar has 1h30",
            [120, 90],
        ),
        (
            "worked 1h",
            "worked from 09:00 to 10:00 on Tue 10 Mar: no minute gained or lost",
            "Tue 10 Mar has 1h30",
            [120, 90],
        ),
        (
            "worked 2pm-3:45pm --day yesterday",
            "worked from 14:00 to 15:45 on Mon 9 Mar: 1h45 gained",
            "Mon 9 Mar has 3h45",
            [225, 90],
        ),
        (
            "worked 23:00-01:00 --day monday",
            "worked from 23:00 to 01:00 on Mon 9 Mar: 2h00 gained",
            "Mon 9 Mar has 5h45",
            [345, 90],
        ),
        (
            "worked 01:00-01:30 --day 2026-03-09",
            "worked from 01:00 to 01:30 on Tue 10 Mar: 30 minutes gained",
            "Mon 9 Mar has 6h15",
            [375, 90],
        ),
        (
            "rested 14:30-15:00 --day yesterday",
            "rested from 14:30 to 15:00 on Mon 9 Mar: 30 minutes lost",
            "Mon 9 Mar has 5h45",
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
    assert!(said.contains("6h00 gained\nTue 10 Mar has 7h00"), "{said}");
    assert_eq!(home.column("active_minutes")[1], 420);
    assert!(home.run(&["undo"]).contains("6h00 lost"));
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
        ("worked 90", 1, "neither a length"),
        ("worked -5m", 2, "unexpected argument"),
        ("worked 0m", 1, "from 1m to 24h"),
        ("rested 24h1s", 1, "from 1m to 24h"),
        ("worked 2-15", 1, "add am or pm"),
        ("worked 9:00-9:00", 1, "ends when it starts"),
        ("worked 9:30-10:01", 1, "has yet to end; for an earlier day, add --day"),
        ("rested 8-9 --day 2026-03-11", 1, "has yet to end"),
        ("worked 1h --day yesterday", 1, "a length ends now"),
        ("worked --day yesterday", 1, "say when"),
        ("worked 8-9 --day soon", 1, "soon is not a date"),
        ("rested --day 2026-03-12", 1, "2026-03-12 has yet to come"),
        ("rested --day 2025-03-09..today", 1, "that is 367 days"),
        ("rested --day fri..sun", 1, "the days from 2026-03-06 to 2026-03-08 have no work"),
        ("undo 1", 1, "there is no correction 1"),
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
    assert!(home.run(&args("worked 01:00-04:00 --day 2026-03-28")).contains("2h00 gained"));
}

/// Five days from Monday, each with an hour's work from nine. It is now Saturday at nine.
fn a_week() -> Home {
    let mut home = Home::new();
    for day in 0..5 {
        home.now = NINE + day * DAY;
        home.work(60);
    }
    home.now = NINE + 5 * DAY;
    home
}

#[test]
fn a_holiday_is_one_command_with_a_line_for_each_day_and_one_undo() {
    let home = a_week();
    let before = home.answers();
    assert_eq!(
        home.run(&args("rested --day tue..thu")),
        "rested from 04:00 on Tue 10 Mar to 04:00 on Fri 13 Mar: 3h00 lost\n\
         The 3 days that changed have 0 min of work. The bird is fresh at 0.\n"
    );
    assert_eq!(home.column("active_minutes"), json!([60, null, null, null, 60, 0]));
    assert_eq!(home.journal().matches(" rested 86400 ").count(), 3);
    assert!(home.run(&["undo"]).contains("3h00 gained"));
    assert_eq!(home.answers(), before);
}

#[test]
fn a_run_of_days_that_reaches_today_ends_now() {
    let home = a_week();
    let said = home.run(&args("rested fri..2026-03-15"));
    assert!(said.starts_with("rested from 04:00 on Fri 13 Mar to 09:00 on Sat 14 Mar"), "{said}");
}

#[test]
fn times_on_a_run_of_days_are_added_to_each() {
    let home = a_week();
    let said = home.run(&args("worked 2-3 mon..wed"));
    assert!(
        said.starts_with("worked from 14:00 to 15:00 on each day from Mon 9 Mar to Wed 11 Mar")
    );
    assert_eq!(home.column("active_minutes"), json!([120, 120, 120, 60, 60, 0]));
}

#[test]
fn a_whole_day_leaves_the_early_start_of_the_next_alone() {
    let mut home = Home::new();
    home.work(60);
    home.now = NINE + DAY - 6 * 3600;
    home.work(60);
    home.run(&args("rested yesterday"));
    assert_eq!((home.column("active_minutes"), home.today("commands")), (json!([60]), 16));
}

#[test]
fn a_whole_day_takes_the_screen_time_that_would_be_left_after_its_signs() {
    let mut home = Home::new();
    home.work(20);
    home.now += 240;
    home.run(&["here"]);
    home.now += DAY;
    home.run(&args("rested yesterday"));
    home.set("CANARY_WORK_HOURS", "always");
    assert_eq!(home.column("active_minutes"), json!([0]));
}

#[test]
fn any_correction_can_be_undone_by_a_number_that_does_not_move() {
    let home = a_week();
    assert_eq!(home.run(&args("undo --list")), "there is no worked, rested or reset to undo\n");
    for call in ["worked 2-3 mon", "rested tue..wed", "worked 2-3 thu"] {
        home.run(&args(call));
    }
    assert!(home.run(&args("undo 1")).contains("Mon 9 Mar has 1h00"));
    assert_eq!(
        home.run(&args("undo --list")),
        "2  rested from 04:00 on Tue 10 Mar to 04:00 on Thu 12 Mar (2026)\n\
         3  worked from 14:00 to 15:00 on Thu 12 Mar\n\
         `canary undo N` takes one back.\n"
    );
    home.run(&args("undo 2"));
    assert_eq!(home.column("active_minutes"), json!([60, 60, 60, 120, 60, 0]));
}

#[test]
fn a_correction_outranks_one_that_was_made_while_the_clock_was_ahead() {
    let mut home = a_week();
    home.now += 3 * 3600;
    home.run(&args("rested 2-3 fri"));
    home.now -= 3 * 3600;
    assert!(home.run(&args("worked 2-3 fri")).contains("1h00 gained"));
    assert!(home.run(&["undo"]).starts_with("took back \"worked"));
}
