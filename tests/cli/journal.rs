//! The journal, its checkpoint, and the closing of days.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::transcript::{bash, turn};
use crate::support::{Home, NINE, files_below};

const DAY: i64 = 86_400;

#[test]
fn sixteen_writers_at_once_lose_no_event_and_close_yesterday_once() {
    let mut home = Home::new();
    home.work(60);
    home.now = NINE + DAY;
    let home = &home;
    std::thread::scope(|scope| {
        for writer in 0..16 {
            scope.spawn(move || {
                let transcript = format!("t{writer}");
                for round in 0..10 {
                    home.record();
                    home.append(&transcript, turn(home.now, &format!("{writer}-{round}")));
                    home.refresh(&transcript);
                }
            });
        }
    });
    assert_eq!((home.today("commands"), home.today("turns")), (160, 160));
    assert_eq!(home.read(".canary/history"), "20521 35\n");
    assert!(home.read(".canary/chrono").starts_with("hours=0,0,0,0,0,0,0,0,0,16,16,0,"));
}

#[test]
fn an_ordinary_prompt_only_appends_and_a_look_writes_nothing() {
    let mut home = Home::new();
    home.write("t", turn(NINE, "a"));
    home.refresh("t");
    let mut rewrites = 0;
    for _ in 0..100 {
        let before = home.read(".canary/v1/checkpoint");
        home.now += 30;
        home.run(&["prompt", "--ran-for", "0"]);
        rewrites += usize::from(home.read(".canary/v1/checkpoint") != before);
    }
    assert_eq!(rewrites, 3);

    let before = home.fingerprint("");
    for later in [0, 600, 2 * DAY] {
        home.now += later;
        home.refresh("t");
        for look in ["prompt", "status", "score", "chrono", "statusline"] {
            home.run(&[look]);
        }
    }
    assert_eq!(home.fingerprint(""), before);
}

#[test]
fn a_changed_setting_applies_to_the_whole_day_despite_the_checkpoint() {
    let mut home = Home::new();
    home.work(160);
    assert_eq!(home.set("CANARY_IDLE_THRESHOLD", 60).today("active_minutes"), 0);
    home.record();
    assert_eq!(home.unset("CANARY_IDLE_THRESHOLD").today("active_minutes"), 160);
}

#[test]
fn ten_closed_days_are_kept_however_long_ago_they_were() {
    let mut home = Home::new();
    for _ in 0..15 {
        home.record();
        home.now += 30 * DAY;
    }
    assert_eq!(home.read(".canary/history").lines().count(), 10);
    assert_eq!(files_below(&home.path(".canary/v1/journal")).len(), 11);
}

#[test]
fn a_transcript_full_of_future_dates_cannot_fill_the_folder() {
    let home = Home::new();
    home.write(
        "t",
        (0..100).map(|day| turn(NINE + day * DAY, &day.to_string())).collect::<String>(),
    );
    assert!(home.refresh("t").contains("1t"));
    assert_eq!(files_below(&home.path(".canary/v1/journal")).len(), 2 + 24);
}

#[test]
fn state_is_private_and_holds_no_typed_text() {
    let mut home = Home::new();
    home.write("t", turn(NINE, "a") + &bash(NINE, "b", "a secret command"));
    home.refresh("t");
    home.run(&["record", "--", "a secret command"]);
    home.now += DAY;
    home.record();
    let files = files_below(&home.path(".canary"));
    assert!(files.len() >= 7, "{files:?}");
    for file in files {
        let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&file), mode(file.parent().unwrap())), (0o600, 0o700), "{file:?}");
        assert!(!fs::read_to_string(&file).unwrap().contains("secret"), "{file:?}");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 4,
        rng_seed: RngSeed::Fixed(1986),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    })]

    #[test]
    fn resuming_from_the_checkpoint_gives_what_a_replay_of_the_journal_gives(
        steps in prop::collection::vec((0..400i64, prop_oneof![9 => 0..3u32, 1 => 0..5000u32]), 150)
    ) {
        let mut home = Home::new();
        let mut replay = Home::new();
        replay.link(".canary/v1/journal", home.path(".canary/v1/journal"));
        home.record();
        for (index, (pause, ran_for)) in steps.into_iter().enumerate() {
            home.now += pause;
            home.run(&["prompt", "--ran-for", &ran_for.to_string(), "--length", &pause.to_string()]);
            if index % 5 == 4 {
                replay.now = home.now;
                prop_assert_eq!(home.status(), replay.status());
            }
        }
        prop_assert!(home.read(".canary/v1/checkpoint").contains("through"));
    }
}
