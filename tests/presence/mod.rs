//! Idle time and the watcher, on the real clock.

mod calls;
mod desktops;
mod stand_ins;
mod watcher;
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

/// The times of the `here` events.
fn heres(home: &Home) -> Vec<i64> {
    let journal = home.journal();
    let heres = journal.lines().filter(|line| line.ends_with(" here"));
    heres.map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
}

/// A busy machine may miss a status line's deadline, so the minute's wait is skipped until it does not.
fn first_here(home: &Home) -> i64 {
    eventually("a here", || {
        home.sh("rm -rf .canary/local/asked");
        home.run(&["statusline"]).contains('▐') && !heres(home).is_empty()
    });
    heres(home)[0]
}

/// As "outcome: detail; remedy".
fn doctors_word(home: &Home) -> String {
    let report: Value =
        serde_json::from_slice(&home.output(&["doctor", "--json"], "").stdout).unwrap();
    let check =
        report["checks"].as_array().unwrap().iter().find(|it| it["id"] == "presence").unwrap();
    format!("{}: {}; {}", check["outcome"], check["detail"], check["remedy"]).replace('"', "")
}

#[track_caller]
fn until_doctor_says(home: &Home, words: &[&str]) {
    eventually(&format!("{words:?}"), || {
        let said = doctors_word(home);
        words.iter().all(|it| said.contains(it))
    });
}
