//! Snapshots of the fold. Whatever happens to them, no answer changes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::transcript::turn;
use crate::support::{Home, NINE, files_below};

const DAY: i64 = 86_400;

/// What a hook sees.
fn glance(home: &Home) -> String {
    home.run(&["line", "--format", "{score} {minutes}"])
}

/// Five days, each shorter than the last, with a snapshot of each.
fn lived_in() -> Home {
    let mut home = Home::new();
    for day in 0..5 {
        home.now = NINE + day * DAY;
        home.work(160 - 20 * day);
        glance(&home);
    }
    home
}

fn with_no_cache(home: &Home) -> [String; 5] {
    let mut other = Home::new();
    other.now = home.now;
    other.link(".canary/journal", home.path(".canary/journal"));
    other.answers()
}

#[test]
fn an_ordinary_prompt_only_appends_and_a_look_writes_nothing_but_the_cache() {
    let mut home = Home::new();
    home.write("t", turn(NINE, "a"));
    home.refresh("t");
    let mut rewrites = 0;
    for _ in 0..100 {
        let before = home.fingerprint(".canary/cache");
        home.now += 30;
        home.run(&["prompt", "--ran-for", "0"]);
        rewrites += usize::from(home.fingerprint(".canary/cache") != before);
    }
    assert_eq!(rewrites, 3);

    let before = home.fingerprint_beside_the_cache();
    for later in [0, 600, 2 * DAY] {
        home.now += later;
        home.refresh("t");
        for look in ["prompt", "status", "score", "chrono", "statusline"] {
            home.run(&[look]);
        }
    }
    assert_eq!(home.fingerprint_beside_the_cache(), before);
}

#[test]
fn a_look_at_nothing_makes_no_state_folder() {
    let home = Home::new();
    home.answers();
    assert!(!home.path(".canary").exists());
}

#[test]
fn deleted_damaged_or_blocked_it_changes_no_answer() {
    let home = lived_in();
    let answers = home.answers();
    for damage in [
        "rm *-latest",
        "for f in *; do : > $f; done",
        "for f in *; do printf junk >> $f; done",
        "for f in *-latest; do cp *-03-12 $f; done",
        "for f in *; do rm $f; mkdir $f; done",
        "cd ..; rm -r cache; echo > cache",
    ] {
        home.sh(&format!("cd .canary/cache; {damage}"));
        assert_eq!(home.answers(), answers, "{damage}");
    }
}

#[test]
fn a_setting_scores_the_past_again_and_two_sets_of_them_leave_each_other_alone() {
    let mut home = lived_in();
    let answers = home.answers();
    home.set("CANARY_IDLE_THRESHOLD", 60);
    assert_eq!(home.column("active_minutes"), serde_json::json!([0, 0, 0, 0, 0]));
    let (other, cache) = (glance(&home), home.fingerprint(".canary/cache"));
    assert_eq!(home.unset("CANARY_IDLE_THRESHOLD").answers(), answers);
    assert_eq!(glance(home.set("CANARY_IDLE_THRESHOLD", 60)), other);
    assert_eq!(home.fingerprint(".canary/cache"), cache);
}

#[test]
fn only_the_newest_snapshots_are_kept_and_nobody_elses_file_goes() {
    let mut home = Home::new();
    home.write(".canary/cache/theirs", "");
    home.record();
    for weight in 0..9 {
        glance(home.set("CANARY_ERR_WEIGHT", weight).set("CANARY_IDLE_THRESHOLD", 300 + weight));
    }
    assert_eq!(files_below(&home.path(".canary/cache")).len(), 32 + 1);
    assert!(home.path(".canary/cache/theirs").exists());
}

#[test]
fn a_command_notices_any_edit_by_hand_and_sets_the_hooks_right() {
    let home = lived_in();
    for edit in [
        "sed 's/command 12/command 99/' 2026-03-13 > ../new; cat ../new > 2026-03-13",
        "sed '3,9s/command/damaged/' 2026-03-13 > ../new; cat ../new > 2026-03-13",
        "sed '3,$d' 2026-03-12 > ../new; cat ../new > 2026-03-12",
        ": > 2026-03-10",
        "rm 2026-03-09",
        ": > 2026-03-13",
    ] {
        let before = home.answers();
        home.sh(&format!("cd .canary/journal; {edit}"));
        home.score();
        assert_eq!(home.answers(), with_no_cache(&home), "{edit}");
        assert_ne!(home.answers(), before, "{edit}");
    }
}

#[test]
fn a_hook_sees_at_once_what_another_has_added_to_an_old_date() {
    let home = lived_in();
    let before = glance(&home);
    let evening = (0..150).map(|n| turn(NINE + 2 * DAY + 8000 + n * 200, &n.to_string()));
    home.write("t", evening.collect::<String>());
    home.feed(&["hook", "claude"], home.payload("t"));
    assert_ne!(glance(&home), before);
    assert_eq!(home.answers(), with_no_cache(&home));
}

#[test]
fn a_clock_that_goes_back_sees_nothing_of_what_came_later() {
    let mut home = lived_in();
    for back in [4000, 2 * DAY] {
        home.now -= back;
        assert_eq!(home.answers(), with_no_cache(&home), "{back}");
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
    fn resuming_from_a_snapshot_gives_what_a_replay_of_the_journal_gives(
        steps in prop::collection::vec((0..400i64, prop_oneof![9 => 0..3u32, 1 => 0..5000u32]), 150)
    ) {
        let mut home = Home::new();
        let mut replay = Home::new();
        replay.link(".canary/journal", home.path(".canary/journal"));
        home.record();
        for (index, (pause, ran_for)) in steps.into_iter().enumerate() {
            home.now += pause;
            home.run(&["prompt", "--ran-for", &ran_for.to_string(), "--length", &pause.to_string()]);
            if index % 5 == 4 {
                replay.now = home.now;
                replay.sh("rm -rf .canary/cache");
                prop_assert_eq!(glance(&home), glance(&replay));
            }
        }
        prop_assert_eq!(home.status(), replay.status());
    }
}

#[test]
fn a_hook_counts_again_when_a_sign_makes_work_of_time_that_a_snapshot_holds() {
    // In the second zone the working day runs over midnight in UTC, and so over a date's snapshot.
    for (zone, nine_there) in [("UTC", NINE), ("Australia/Brisbane", NINE - 10 * 3600)] {
        let mut home = Home::new();
        home.set("TZ", zone).now = nine_there;
        home.record();
        for _ in 0..45 {
            home.now += 240;
            home.run(&["here"]);
            glance(&home);
        }
        assert!(glance(&home).ends_with(" 10\n"));
        home.record();
        assert!(glance(&home).ends_with(" 180\n"), "{zone}");
    }
}

#[test]
fn a_file_that_could_not_be_read_is_taken_in_by_the_first_hook_that_can() {
    let mut home = lived_in();
    home.set("CANARY_WEEK_HOURS", 1);
    let whole = glance(&home);
    // The link stays as it is, so nothing but a new read can tell.
    home.sh("cd .canary; rm -r cache; mkdir -p aside/file; mv journal/2026-03-11 kept; ln -s ../aside/file journal/2026-03-11");
    let partial = glance(&home);
    let cache = home.fingerprint(".canary/cache");
    assert_eq!((glance(&home), home.fingerprint(".canary/cache")), (partial.clone(), cache));
    home.sh("cd .canary; rmdir aside/file; mv kept aside/file");
    assert_eq!(glance(&home), whole);
    assert_ne!(partial, whole);
}

#[test]
fn a_dates_start_is_passed_over_days_later_if_a_touch_has_changed_the_hours_before_it() {
    let home = Home::new();
    // The UTC date turns at 16:00. The Enter saves its start, and the touch loads nothing.
    home.write(
        "my.day",
        "zone America/Los_Angeles\nstart 2026-01-10 15:30\nshell ls\npresent\nwait 35m\nenter\n\
         wait 15m\ntouch\naway\nwait 2d\ncanary days 3\nexpect shows 50m\n",
    );
    home.run(&["sim", "my.day"]);
}
