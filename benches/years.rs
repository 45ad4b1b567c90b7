//! What five years of journal cost, and how that grows with the input.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::memory::peak_megabytes;
use crate::race::{Entrant, race, time};
use crate::workload::{DAY, MORNING, Person, WORKDAY};
use crate::{MEGABYTE, ROUNDS};

pub const FIVE_YEARS: i64 = 1826;
/// A snapshot is made after every 32 lines, so this is how many a prompt reads on average.
const LINES_SINCE_SNAPSHOT: usize = 16;
/// The 1,541 events of a day with 200 commands, the watcher and one agent. `#` stands for an id.
const TYPICAL_DAY: [(i64, &str); 6] = [
    (200, "command 24 id=#"),
    (480, "here"),
    (40, "turn 9f3a1c22 #00000001 claude"),
    (10, "touch 9f3a1c22 #00000002 claude"),
    (11, "error 9f3a1c22 #00000003 claude"),
    (800, "work 9f3a1c22 claude"),
];

pub fn measure(binary: &Path) {
    let [new, old, heavy] =
        [(2, 1), (FIVE_YEARS, 1), (FIVE_YEARS, 3)].map(|(days, times)| lived(binary, days, times));
    let journal = fs::read_dir(old.home().join(".canary/journal")).unwrap();
    let bytes: u64 = journal.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    println!("\nFive years of typical days, in {} MB, by {}", bytes / MEGABYTE, binary.display());

    on_the_real_clock(binary);
    let prompts = [("one day", &new), ("five years", &old), ("five heavy years", &heavy)]
        .map(|(past, person)| Entrant::new(format!("prompt, after {past}"), || person.prompt()));
    race(prompts.into(), ROUNDS);
    let old = &old;
    let views = ["status", "why", "days"].map(|it| Entrant::new(it, move || old.command(&[it])));
    race(views.into(), ROUNDS);

    let cold = |person: &Person| {
        fs::remove_dir_all(person.home().join(".canary/cache")).unwrap();
        person.prompt()
    };
    let mut long_jobs = vec![
        Entrant::new("prompt, with no cache", || cold(old)),
        Entrant::new("prompt, with no cache, heavy days", || cold(&heavy)),
    ];
    long_jobs.extend(
        ["456", "913", "1826"].map(|count| {
            Entrant::new(format!("days {count}"), move || old.command(&["days", count]))
        }),
    );
    race(long_jobs, 15);
    for (days, person) in [("typical", old), ("heavy", &heavy)] {
        let [hook, record] = [cold(person), person.command(&["days", "1826"])].map(peak_megabytes);
        println!(
            "  peak memory, {days} days: {hook:.1} MB with no cache, {record:.1} MB for days 1826"
        );
    }
}

/// A prompt as a person has it: beside a running watcher, with a desktop and a long PATH.
pub fn on_the_real_clock(binary: &Path) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
    let person = Person::new(binary);
    write_days(&person, now - WORKDAY, FIVE_YEARS, 1);
    fs::write(person.home().join(".canary/config"), "presence=watch\nprograms=on\n").unwrap();
    let path = format!("{}/usr/bin", "/usr/local/bin:".repeat(12));
    let canary = |args: &[&str]| {
        let mut command = person.program(binary);
        command.args(args).env("DISPLAY", ":59000").env("PATH", &path);
        command
    };
    let prompt = || canary(&["prompt", "--ran-for", "0", "--length", "24"]);
    time(&mut prompt());
    while !canary(&["watch", "--status"]).output().unwrap().stdout.starts_with(b"the watcher") {}
    for _ in 0..LINES_SINCE_SNAPSHOT {
        time(&mut prompt());
    }
    // No snapshot passes the last few seconds, so the rounds would pile up as nobody's commands do.
    let today = File::options().write(true).open(journal_file(&person, now / DAY)).unwrap();
    let length = today.metadata().unwrap().len();
    let usual_prompt = || {
        today.set_len(length).unwrap();
        prompt()
    };
    race(vec![Entrant::new("prompt, after five years, on the real clock", usual_prompt)], ROUNDS);
    time(&mut canary(&["watch", "--stop"]));
}

/// At the end of the last of so many days, each with this many times the typical day's events.
pub fn lived(binary: &Path, days: i64, times: i64) -> Person {
    let person = Person::new(binary);
    write_days(&person, MORNING, days, times);
    let status = person.command(&["status", "--json"]).output();
    let status: serde_json::Value = serde_json::from_slice(&status.unwrap().stdout).unwrap();
    assert_eq!(status["today"]["turns"], 40 * times, "the journal is not read as it is meant");
    time(&mut person.prompt());
    person
}

/// Millions of calls would take an hour, so the journal is written here.
fn write_days(person: &Person, last_morning: i64, days: i64, times: i64) {
    fs::create_dir_all(person.home().join(".canary/journal")).unwrap();
    let mut day: Vec<(i64, String)> = Vec::new();
    for (count, line) in TYPICAL_DAY.map(|(count, line)| (count * times, line)) {
        let id = |index: i64| format!("{:x}", 0x1000_0000 + index);
        day.extend((0..count).map(|it| (it * WORKDAY / count, line.replace('#', &id(it)))));
    }
    day.sort();
    let mut dates: BTreeMap<i64, String> = BTreeMap::new();
    for morning in (0..days).rev().map(|ago| last_morning - ago * DAY) {
        for (second, line) in &day {
            let time = morning + second;
            writeln!(dates.entry(time / DAY).or_default(), "{time} 3600 {line}").unwrap();
        }
    }
    for (date, text) in dates {
        fs::write(journal_file(person, date), text).unwrap();
    }
}

fn journal_file(person: &Person, days_since_1970: i64) -> PathBuf {
    let date = chrono::DateTime::from_timestamp(days_since_1970 * DAY, 0).unwrap().date_naive();
    person.home().join(format!(".canary/journal/{date}"))
}
