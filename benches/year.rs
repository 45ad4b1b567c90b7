//! The size of the state folder after a year of work.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::MEGABYTE;
use crate::race::time;
use crate::workload::{DAY, MORNING, Person, write_transcript};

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
    println!("\nAfter a year");
    let entries = walkdir::WalkDir::new(person.home().join(".canary")).into_iter();
    let files: Vec<_> = entries.map(|entry| entry.unwrap().path().metadata().unwrap()).collect();
    let megabytes = |size: fn(&fs::Metadata) -> u64| {
        files.iter().map(size).sum::<u64>() as f64 / MEGABYTE as f64
    };
    let (bytes, on_disk) = (megabytes(|it| it.len()), megabytes(|it| 512 * it.blocks()));
    println!("  the state folder: {bytes:.2} MB, taking {on_disk:.2} MB on disk");
}
