//! `canary sync`: through a command, a folder and a real sshd.

mod folder;
mod input;
mod introductions;
mod names;
mod peers;
#[cfg(target_os = "linux")]
mod recipes;
#[cfg(target_os = "linux")]
mod ssh;
#[cfg(target_os = "linux")]
mod sshd;
mod zones;

use std::collections::BTreeSet;

use crate::support::{BINARY, Home, NINE};

/// A machine with canary where the installer puts it, and a state folder.
fn machine() -> Home {
    let home = Home::new();
    home.link(".local/bin/canary", BINARY);
    std::fs::create_dir(home.path(".canary")).unwrap();
    home
}

/// The peer that is this machine.
fn via(home: &Home) -> String {
    format!("via:env HOME='{}' CANARY_NOW={}", home.path("").display(), home.now)
}

fn lines(home: &Home) -> BTreeSet<String> {
    home.journal().lines().map(String::from).collect()
}

/// The first row of what a sync says, less the peer's name.
fn sync(home: &Home, peer: &str) -> String {
    home.run(&["sync", peer]).lines().next().unwrap().replace(&format!("{peer}: "), "")
}

const NOTHING: &str = "sent 0 events, received 0 events";
/// 21:00 on the Sunday before `NINE`.
const SUNDAY_NIGHT: i64 = NINE - 12 * 3600;

/// Adds a line to the journal of a date in March 2026.
fn note(home: &Home, time: i64, rest: &str) {
    let day = 9 + (time - (NINE - 9 * 3600)).div_euclid(86_400);
    home.append(&format!(".canary/journal/2026-03-{day:02}"), format!("{time} {rest}\n"));
}

/// Adds input at the screen in each of these minutes.
fn browse(home: &Home, from: i64, minutes: i64) {
    for minute in 0..minutes {
        note(home, from + minute * 60, "0 here");
    }
}

/// Checks that another sync moves nothing, and opens no file of lines on either side.
fn assert_idle_round_reads_nothing(home: &Home, peer: &str) {
    let mut traced = home.command("strace");
    traced.args(["-f", "-e", "trace=/^open", "-o", "trace", BINARY, "sync", peer]);
    let said = String::from_utf8(traced.output().unwrap().stdout).unwrap();
    assert!(said.contains(NOTHING), "{said}");
    let trace = home.read("trace");
    assert!(trace.contains("/journal"));
    assert!(!trace.contains("/journal/2") && !trace.contains("/canary-2"), "{trace}");
}
