//! State written by an earlier release must open whole. Never regenerate these fixtures: a new
//! format gets a new folder beside them. Each `-said` folder has what that release made of it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Home, NINE, in_repository};

/// Its name, its zone, and the time at which it was read.
type Fixture = (&'static str, &'static str, i64);

const FIRST: Fixture = ("state-v1", "UTC", NINE + 2 * 86_400 + 4 * 3600);
const THREE_DAYS: Fixture = ("state-v1-76d8ec6", "UTC", NINE + 2 * 86_400 + 6300);
const THREE_MONTHS: Fixture = ("state-v1-8e34c9f", "Europe/Rome", 1_776_002_160);

fn home_with((name, zone, now): Fixture) -> Home {
    let mut home = Home::new();
    home.copy_in(in_repository(&format!("tests/fixtures/{name}")), ".canary");
    home.set("TZ", zone).now = now;
    home
}

fn said((name, ..): Fixture, file: &str) -> String {
    std::fs::read_to_string(in_repository(&format!("tests/fixtures/{name}-said/{file}"))).unwrap()
}

/// A day that is known by its totals shows each as it was stored. One whose events are kept has
/// its counts, and is scored by today's rules.
#[track_caller]
fn assert_has_every_day(home: &Home, fixture: Fixture) {
    let then: Value = serde_json::from_str(&said(fixture, "days.json")).unwrap();
    let (stored, shown) = (then["days"].as_array().unwrap(), home.days());
    assert_eq!(stored.len(), shown.len());
    for (stored, shown) in stored.iter().zip(&shown) {
        let has_events = !shown["late_minutes"].is_null();
        let is_compared =
            |field: &str| !has_events || ["date", "commands", "turns", "errors"].contains(&field);
        for (field, value) in stored.as_object().unwrap().iter().filter(|it| is_compared(it.0)) {
            assert_eq!(&shown[field], value, "{field} of {}", stored["date"]);
        }
    }
}

#[track_caller]
fn assert_is_whole(home: &Home, fixture: Fixture) {
    assert_has_every_day(home, fixture);
    assert_eq!(home.run(&["chrono"]), said(fixture, "chrono.txt"));
    let (then, now): (Value, _) =
        (serde_json::from_str(&said(fixture, "status.json")).unwrap(), home.status());
    for field in [
        "/pace/errors",
        "/sources",
        "/today/commands",
        "/today/turns",
        "/today/errors",
        "/today/reps",
    ] {
        assert_eq!(now.pointer(field), then.pointer(field), "{field}");
    }
    // That release gave a share of 1 until it had learned the pace.
    let had_no_pace = then["pace"]["actions"] == 1.0 && now["pace"]["actions"] == 0.1333;
    assert!(had_no_pace || now["pace"] == then["pace"], "{}", now["pace"]);
}

fn lines(home: &Home) -> BTreeSet<String> {
    home.journal().lines().map(String::from).collect()
}

#[test]
fn each_folder_opens_whole_and_its_files_stay_as_they_were() {
    for fixture in [FIRST, THREE_DAYS, THREE_MONTHS] {
        let home = home_with(fixture);
        let old = home.fingerprint("");
        assert_is_whole(&home, fixture);
        home.sh("rm -r .canary/cache");
        assert_is_whole(&home, fixture);
        home.record();
        let new = home.fingerprint("");
        assert!(old.iter().all(|file| new.contains(file)), "{fixture:?}");
    }
}

#[test]
fn with_no_debt_each_day_that_is_known_by_its_totals_is_drawn_as_it_was() {
    // That release wrote 5h40 as 5h40m, began each row at 04:00, and cut the later nights in two.
    let words_before_the_nights = |page: String| -> Vec<String> {
        let rows = page.split("Sat 28 Mar").next().unwrap().lines();
        let words = rows.skip(1).flat_map(str::split_whitespace);
        words.map(|word| word.trim_end_matches('m').trim_matches('·').to_owned()).collect()
    };
    let mut home = home_with(THREE_MONTHS);
    home.set("CANARY_DEBT_MAX", 0).set("CANARY_DEAD_ABSOLUTE", 1);
    let words = words_before_the_nights(home.run(&["days", "200"]));
    assert!(words.len() > 500);
    assert_eq!(words, words_before_the_nights(said(THREE_MONTHS, "days.txt")));
}

#[test]
fn a_day_that_is_known_by_its_totals_gets_its_debt_as_it_is_now_worked_out() {
    let home = Home::new();
    home.write(".canary/history", "20519 40\n20520 60\n");
    assert_eq!(
        (home.column("peak"), home.column("highest")),
        (json!([40, 60, 0]), json!([40, 80, 0]))
    );
}

#[test]
fn what_is_this_machines_alone_comes_along_and_the_old_files_are_read_once() {
    let home = home_with(THREE_MONTHS);
    home.sh("cd .canary/v1; mkdir backups; echo theirs > backups/a.json; echo off > disabled");
    home.score();
    home.sh("cd .canary; for it in bags backups cursors disabled moment wiring; do diff -r v1/$it local/$it; done");
    home.sh("cd .canary; echo 20400 99 >> history; rm -r chrono v1; mkdir chrono");
    assert_is_whole(&home, THREE_MONTHS);
}

#[test]
fn a_day_with_only_its_peak_or_part_of_its_events_shows_what_was_stored() {
    let home = home_with(FIRST);
    home.sh("cd .canary; echo 20519 77 >> history; echo 20521 50 >> history");
    assert_eq!(home.column("peak").as_array().unwrap()[..2], [json!(77), Value::Null]);

    let home = home_with(THREE_MONTHS);
    home.sh("cd .canary/v1/journal; sed '1,60d' 20550 > ../part; mv ../part 20550");
    assert_has_every_day(&home, THREE_MONTHS);
}

#[test]
fn a_damaged_summary_costs_its_own_day() {
    let home = home_with(THREE_MONTHS);
    let days = home.read(".canary/v1/days");
    home.write(".canary/v1/days", days.replacen("\"commands\":75", "\"commands\":76", 1));
    assert_eq!(home.column("commands").as_array().unwrap()[..2], [json!(62), Value::Null]);
}

#[test]
fn a_bootstrapped_pace_comes_along_before_any_day_has_closed() {
    let home = home_with(THREE_MONTHS);
    home.sh("cd .canary; rm history chrono v1/days v1/journal/2054? v1/journal/2055[0-4]");
    assert_eq!(home.status()["pace"]["actions"], 1.0);
    assert!(home.journal().contains(" pace through=2026-04-11 "));
}

#[test]
fn a_migration_that_cannot_finish_says_why_and_is_taken_up_again() {
    for (obstacle, removal, problem) in [
        ("mkdir v1/journal/1", "rmdir v1/journal/1", "cannot read ~/.canary/v1/journal/1"),
        (
            "mkdir -p local/bags.draft",
            "rmdir local/bags.draft",
            "cannot write ~/.canary/local/bags",
        ),
        (
            "mkdir -p journal/2026-03-10",
            "rmdir journal/2026-03-10",
            "cannot write ~/.canary/journal/",
        ),
    ] {
        let home = home_with(THREE_DAYS);
        home.sh(&format!("cd .canary; {obstacle}"));
        assert!(home.run(&["prompt"]).contains('▐'));
        assert!(home.failure(&["status"]).contains(problem), "{obstacle}");
        home.sh(&format!("cd .canary; {removal}"));
        assert_is_whole(&home, THREE_DAYS);
    }
    let home = home_with(THREE_DAYS);
    home.score();
    home.sh("cd .canary/local; for mark in migrated-*; do rm $mark; mkdir $mark.draft; done");
    assert!(home.failure(&["status"]).contains("cannot write ~/.canary/local/migrated-"));
}

#[test]
fn a_migration_on_a_full_disk_loses_nothing() {
    let home = home_with(THREE_MONTHS);
    for blocks in [0, 1, 7, 9] {
        assert!(home.with_files_limited_to(blocks, &["line"]).status.success());
    }
    assert_is_whole(&home, THREE_MONTHS);
}

#[test]
#[cfg(target_os = "linux")]
fn a_migration_that_is_killed_at_any_of_its_writes_is_finished_by_the_next_hook() {
    for fixture in [FIRST, THREE_DAYS, THREE_MONTHS] {
        let calm = home_with(fixture);
        calm.score();
        let survives = |home: &Home, calls: &str, nth: u32| {
            let mut strace = home.command("strace");
            // A coverage profile that was cut short would spoil the ones that it is merged with.
            strace.env("LLVM_PROFILE_FILE", "/dev/null").args(["-e", &format!("trace={calls}")]);
            strace.args([
                "-o",
                "/dev/null",
                "-e",
                &format!("inject={calls}:signal=KILL:when={nth}"),
            ]);
            strace.args([crate::support::BINARY, "record"]).output().unwrap().status.success()
        };
        for calls in ["write", "/^rename"] {
            let kills = (1..).take_while(|&nth| {
                let home = home_with(fixture);
                let has_survived = survives(&home, calls, nth);
                home.run(&["record"]);
                assert_eq!(home.journal(), calm.journal(), "{fixture:?}: {calls} {nth}");
                home.sh(&format!(
                    "diff -r -x hook-start .canary/local '{}'",
                    calm.path(".canary/local").display()
                ));
                !has_survived
            });
            assert!(kills.count() >= 2, "{fixture:?}: {calls}");
        }
    }
}

#[test]
fn twenty_hooks_at_once_migrate_once_and_lose_no_event_of_their_own() {
    for fixture in [FIRST, THREE_DAYS, THREE_MONTHS] {
        let (raced, calm) = (home_with(fixture), home_with(fixture));
        std::thread::scope(|scope| {
            for _ in 0..20 {
                scope.spawn(|| raced.run(&["prompt", "--ran-for", "0"]));
            }
        });
        (0..20).for_each(|_| _ = calm.run(&["prompt", "--ran-for", "0"]));
        assert_eq!(raced.answers(), calm.answers(), "{fixture:?}");
        let events = |home: &Home| home.journal().lines().filter(|&line| line != "~").count();
        assert_eq!(events(&raced), events(&calm), "{fixture:?}");
    }
}

#[test]
fn two_copies_that_migrated_apart_merge_without_doubling() {
    for fixture in [FIRST, THREE_DAYS, THREE_MONTHS] {
        let (home, mut other) = (home_with(fixture), home_with(fixture));
        other.set("TZ", "Asia/Tokyo").set("CANARY_NIGHT_MULT", 900).now += 9 * 86_400;
        home.score();
        other.score();
        assert_eq!(lines(&home), lines(&other));
        home.copy_in(other.path(".canary/journal"), "theirs");
        home.sh("cd theirs; for date in *; do cat $date >> ../.canary/journal/$date; done");
        assert_is_whole(&home, fixture);
    }
}

#[test]
fn a_day_without_its_events_can_only_be_struck_out_whole() {
    let home = home_with(THREE_MONTHS);
    for call in ["worked 12:00-13:00", "rested 12:00-13:00", "why"] {
        let args: Vec<_> = call.split(' ').chain(["--day", "2026-01-06"]).collect();
        assert!(home.failure(&args).contains("kept only the totals of 2026-01-06"), "{call}");
    }
    assert!(home.run(&["rested", "--day", "2026-01-06"]).contains("5h39 lost"));
    assert_eq!(home.column("peak").as_array().unwrap()[..2], [json!(89), Value::Null]);
    assert!(home.run(&["undo"]).contains("5h39 gained"));
    assert_is_whole(&home, THREE_MONTHS);
}

const VERSION_2: Fixture = ("state-v2-6f6037c", "Europe/Rome", 1_773_309_600);

/// Thursday and Friday are imported. Monday has a call, a meeting added and a film struck out.
/// Tuesday is struck out whole, Wednesday is spent in an editor, and Thursday has a reset.
#[track_caller]
fn assert_has_the_week_of_version_2(home: &Home) {
    let then: Value = serde_json::from_str(&said(VERSION_2, "days.json")).unwrap();
    for field in ["date", "commands", "turns", "errors", "call_minutes"] {
        let stored: Value =
            then["days"].as_array().unwrap().iter().map(|day| day[field].clone()).collect();
        assert_eq!(home.column(field), stored, "{field}");
    }
    assert_eq!(home.column("active_minutes"), json!([180, 180, null, null, 225, null, 480, 120]));
    assert_eq!(
        home.column("imported"),
        json!([true, true, false, false, false, false, false, false])
    );
    let then: Value = serde_json::from_str(&said(VERSION_2, "status.json")).unwrap();
    assert_eq!(home.status()["today"]["commands"], then["today"]["commands"]);
    assert_eq!(
        home.run(&["undo", "--list"]),
        "1  worked from 16:00 to 17:00 on Mon 9 Mar (2026)\n\
         2  rested from 21:00 to 22:00 on Mon 9 Mar\n\
         3  rested from 10:00 to 11:30 on Tue 10 Mar\n\
         5  reset at 10:00 on Thu 12 Mar\n\
         `canary undo N` takes one back.\n"
    );
}

#[test]
fn a_folder_of_version_2_opens_whole_with_its_journal_unchanged() {
    let home = home_with(VERSION_2);
    let journal = home.fingerprint(".canary/journal");
    assert_has_the_week_of_version_2(&home);
    assert_eq!(home.status()["weeks"]["limit"], 32);
    assert_eq!(home.fingerprint(".canary/journal"), journal);
}

#[test]
fn a_sync_folder_of_version_2_gives_a_new_machine_the_same_week() {
    let mut home = Home::new();
    home.set("TZ", VERSION_2.1).now = VERSION_2.2;
    home.copy_in(in_repository("tests/fixtures/sync-folder-v2-6f6037c"), "shared");
    home.run(&["sync", home.path("shared").to_str().unwrap()]);
    assert_has_the_week_of_version_2(&home);
}

#[test]
fn a_day_that_version_2_struck_out_whole_comes_back_by_todays_rule() {
    let home = home_with(VERSION_2);
    assert!(home.run(&["undo", "3"]).contains("Tue 10 Mar has 9h00 of work"));
}

#[test]
fn a_command_that_runs_for_long_migrates_first() {
    // Under the fake clock the watcher goes no further than that.
    for call in ["rest --for 1s --record a.cast", "sync --stdio", "watch"] {
        let home = home_with(FIRST);
        home.output(&call.split(' ').collect::<Vec<_>>(), "");
        assert!(!home.journal().is_empty(), "{call}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_migration_that_could_not_list_a_folder_is_tried_again() {
    for folder in ["journal", "cursors"] {
        let home = Home::new();
        home.write(".canary/v1/journal/20521", format!("{} 0 command 5\n", home.now));
        home.write(".canary/v1/cursors/0123456789abcdef", "");
        let mut strace = home.command("strace");
        strace.args(["-o", "/dev/null", "-e", "inject=getdents64:error=EIO", "-P"]);
        strace.arg(home.path(&format!(".canary/v1/{folder}")));
        assert!(strace.args([crate::support::BINARY, "prompt"]).output().unwrap().status.success());
        assert_eq!(home.journal(), "");
        assert_eq!(home.today("commands"), 1);
        assert!(home.path(".canary/local/cursors/0123456789abcdef").exists());
    }
}
