//! The journal: a set of lines, kept for good.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::transcript::{bash, turn};
use crate::support::{Home, NINE, files_below};

const DAY: i64 = 86_400;

#[test]
fn sixteen_writers_at_once_lose_no_event() {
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
    assert_eq!(home.column("peak")[0], 27);
}

#[test]
fn every_day_is_kept_however_long_ago_it_was() {
    let mut home = Home::new();
    for _ in 0..15 {
        home.record();
        home.now += 30 * DAY;
    }
    assert_eq!(home.days().iter().filter(|day| day["commands"] == 1).count(), 15);
}

#[test]
fn doubling_shuffling_or_adding_unknown_lines_changes_no_answer() {
    let mut home = Home::new();
    for _ in 0..2 {
        home.now += DAY;
        home.append("t", turn(home.now, &home.now.to_string()));
        home.refresh("t");
        home.work(40);
        home.run(&["reset"]);
        home.work(20);
        home.run(&["rested", "10m"]);
    }
    let answers = home.answers();
    for edit in ["cat $f $f", "sort -ur $f", "sed 's/$/ new=1/' $f; echo $CANARY_NOW 0 nap 5"] {
        home.sh(&format!("for f in .canary/journal/*; do ({edit}) > new; cat new > $f; done"));
        assert_eq!(home.answers(), answers, "{edit}");
    }
}

#[test]
fn a_transcript_full_of_future_dates_cannot_fill_the_folder() {
    let home = Home::new();
    home.write(
        "t",
        (0..100).map(|day| turn(NINE + day * DAY, &day.to_string())).collect::<String>(),
    );
    assert!(home.refresh("t").contains("1t"));
    assert_eq!(files_below(&home.path(".canary/journal")).len(), 1 + 24);
}

#[test]
fn state_is_private_and_holds_no_typed_text() {
    let mut home = Home::new();
    home.write("t", turn(NINE, "a") + &bash(NINE, "b", "a secret command"));
    home.refresh("t");
    home.run(&["record", "--", "a secret command"]);
    home.now += DAY;
    home.run(&["prompt", "--ran-for", "0"]);
    let files = files_below(&home.path(".canary"));
    assert!(files.len() >= 7, "{files:?}");
    for file in files {
        let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&file), mode(file.parent().unwrap())), (0o600, 0o700), "{file:?}");
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("secret"), "{file:?}");
    }
}
