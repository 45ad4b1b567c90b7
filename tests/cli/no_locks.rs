//! A home on a network file system, where every attempt at a lock fails.

use std::process::{Command, Stdio};

use crate::support::transcript::turn;
use crate::support::{BINARY, Home, NINE, eventually};

fn without_locks(home: &Home, args: &[&str]) -> Command {
    let mut strace = home.command("strace");
    strace.args("-f -o /dev/null -e trace=flock -e inject=flock:error=ENOLCK".split(' '));
    strace.arg(BINARY).args(args);
    strace
}

fn run(home: &Home, args: &[&str]) -> String {
    let input = std::fs::File::open(home.path("payload")).map_or(Stdio::null(), Stdio::from);
    let output = without_locks(home, args).stdin(input).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_hook_saves_its_place_unless_another_is_writing_and_a_dead_ones_marker_runs_out() {
    let home = Home::new();
    home.write("t", turn(NINE, "a"));
    home.write("payload", home.payload("t"));
    home.write(".canary/local/lock.held", "");
    assert!(run(&home, &["statusline"]).contains("1t"));
    assert_eq!(home.fingerprint(".canary/local/cursors").len(), 0);

    home.sh("touch -d '1 minute ago' .canary/local/lock.held");
    assert!(run(&home, &["statusline"]).contains("1t"));
    assert_eq!(home.fingerprint(".canary/local/cursors").len(), 1);
    assert!(!home.path(".canary/local/lock.held").exists());
}

#[test]
fn setup_and_config_work_and_leave_no_marker() {
    let home = Home::new();
    assert!(run(&home, &["config", "ascii", "on"]).starts_with("CANARY_ASCII=on is in"));
    assert_eq!(run(&home, &["setup", "zsh"]).lines().count(), 1);
    assert!(home.everything().keys().all(|path| !path.ends_with(".canary-lock")));
}

#[test]
fn the_watcher_starts_is_seen_and_stops() {
    let mut home = Home::new();
    home.on_the_real_clock();
    let mut watcher = without_locks(&home, &["watch"]).stdout(Stdio::null()).spawn().unwrap();
    eventually("a watcher", || run(&home, &["watch", "--status"]).contains("the watcher (pid"));
    assert_eq!(run(&home, &["watch", "--stop"]), "the watcher has stopped\n");
    assert!(watcher.wait().unwrap().success());
}
