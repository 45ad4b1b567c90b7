//! Idle time and the watcher, on the real clock.

mod calls;
mod consent;
mod desktops;
mod login;
mod programs;
mod stand_ins;
mod watcher;
mod windows;
mod worked;

use serde_json::Value;

use crate::support::{Home, eventually};

fn home() -> Home {
    let mut home = Home::new();
    home.on_the_real_clock();
    home
}

fn watched_home() -> Home {
    let home = home();
    home.write(".canary/config", "presence=watch\n");
    home
}

fn with_ioreg(script: &str) -> Home {
    let home = home();
    home.write_script("bin/ioreg", &format!("echo asked >> ~/log; {script}"));
    home
}

/// The times of the events of one kind.
fn times_of(home: &Home, kind: &str) -> Vec<i64> {
    let journal = home.journal();
    let lines = journal.lines().filter(|line| line.split(' ').nth(2) == Some(kind));
    lines.map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
}

/// What the latest prompt has written down of its exports. One that finds the folder locked has not.
fn exports_noted(home: &Home) -> String {
    let files = crate::support::files_below(&home.path(".canary/local/exports"));
    files.iter().map(|file| std::fs::read_to_string(file).unwrap_or_default()).collect()
}

fn heres(home: &Home) -> Vec<i64> {
    times_of(home, "here")
}

/// As "outcome: detail; remedy".
fn doctors_word_on(home: &Home, id: &str) -> String {
    let report: Value =
        serde_json::from_slice(&home.output(&["doctor", "--json"], "").stdout).unwrap();
    let check = report["checks"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
    format!("{}: {}; {}", check["outcome"], check["detail"], check["remedy"]).replace('"', "")
}

fn doctors_word(home: &Home) -> String {
    doctors_word_on(home, "presence")
}

#[track_caller]
fn until_doctor_says(home: &Home, words: &[&str]) {
    eventually(&format!("{words:?}"), || {
        let said = doctors_word(home);
        words.iter().all(|it| said.contains(it))
    });
}
