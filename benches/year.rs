//! The size of the state folder after a year of work, and the record of a thousand days.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::race::{Entrant, race, time};
use crate::workload::{DAY, MORNING, Person, WORKDAY, write_transcript};
use crate::{MEGABYTE, ROUNDS};

/// Only the last fortnight is as heavy as this, since no earlier day's journal is kept.
const HEAVY_DAY: (i64, u64) = (600, 10 * MEGABYTE);
const LIGHT_DAY: (i64, u64) = (60, MEGABYTE / 4);

pub fn measure(binary: &Path) {
    let (person, scratch) = (Person::new(binary), tempfile::tempdir().unwrap());
    for days_ago in (0..365).rev() {
        let morning = MORNING - days_ago * DAY;
        let (commands, bytes) = if days_ago < 14 { HEAVY_DAY } else { LIGHT_DAY };
        person.work_a_day(morning, commands);
        let transcript =
            write_transcript(&scratch.path().join(days_ago.to_string()), morning, bytes);
        time(person.statusline(&transcript).env("CLAUDE_PID", days_ago.to_string()));
        person.catch_up(&transcript);
        fs::remove_file(transcript).unwrap();
    }
    let entries = walkdir::WalkDir::new(person.home().join(".canary")).into_iter();
    let files: Vec<_> = entries.map(|entry| entry.unwrap().path().metadata().unwrap()).collect();
    let megabytes = |size: fn(&fs::Metadata) -> u64| {
        files.iter().map(size).sum::<u64>() as f64 / MEGABYTE as f64
    };
    let (bytes, on_disk) = (megabytes(|it| it.len()), megabytes(|it| 512 * it.blocks()));
    println!("\nThe state folder after a year: {bytes:.2} MB, taking {on_disk:.2} MB on disk");
}

pub fn measure_the_record(binary: &Path) {
    let person = Person::new(binary);
    for days_ago in (11..1000).rev() {
        let evening = (MORNING + WORKDAY - days_ago * DAY).to_string();
        time(person.command(&["worked", "8h"]).env("CANARY_NOW", evening));
    }
    (0..11).rev().for_each(|days_ago| person.work_a_day(MORNING - days_ago * DAY, HEAVY_DAY.0));
    let bytes = person.home().join(".canary/v1/days").metadata().unwrap().len();
    println!("\nThe record of 1,000 days, in {} kB, by {}", bytes / 1000, binary.display());
    race(vec![Entrant::new("days 1000", || person.command(&["days", "1000"]))], ROUNDS);
}
