//! The watcher's life: who starts it, what it reports, and when it leaves.

use std::process::{Child, Stdio};

use serde_json::Value;

use super::stand_ins::{IDLED, RESUMED, Server, compositor};
use super::{doctors_word, heres, home, until_doctor_says};
use crate::shells::{BIRD, Flavour, Shell, Terminal};
use crate::support::{BINARY, Home, eventually};

in_shells!(all: a_prompt_starts_one_that_outlives_its_shell);

fn watched_home() -> Home {
    let home = home();
    home.write(".canary/config", "presence=watch\n");
    home
}

fn pid(home: &Home) -> Option<u64> {
    serde_json::from_str::<Value>(&home.read(".canary/local/watcher")).ok()?["pid"].as_u64()
}

/// With its parent gone, it may linger as a zombie until somebody reaps it.
fn is_running(pid: u64) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|it| !it.contains(") Z "))
}

#[track_caller]
fn successor_of(home: &Home, earlier: Option<u64>) -> u64 {
    eventually("a watcher", || pid(home).is_some() && pid(home) != earlier);
    earlier.into_iter().for_each(until_gone);
    pid(home).unwrap()
}

#[track_caller]
fn until_gone(pid: u64) {
    eventually("the watcher's end", || !is_running(pid));
}

fn in_the_foreground(home: &Home) -> Child {
    let watcher = home.command(BINARY).arg("watch").stdout(Stdio::piped()).spawn().unwrap();
    successor_of(home, None);
    watcher
}

fn last_words(watcher: Child) -> String {
    String::from_utf8(watcher.wait_with_output().unwrap().stdout).unwrap()
}

fn stop(home: &Home) -> String {
    let (pid, said) = (pid(home).unwrap(), home.run(&["watch", "--stop"]));
    until_gone(pid);
    said
}

fn a_prompt_starts_one_that_outlives_its_shell(flavour: Flavour) {
    let mut shell = Shell::start_in(watched_home(), flavour, &[&flavour.init()]);
    let first = successor_of(&shell.home, None);
    assert_eq!(
        (shell.run("true"), shell.output_of("jobs | grep canary")),
        (BIRD.into(), String::new())
    );
    shell.terminal.send("exit\r");
    assert!(doctors_word(&shell.home).contains(&format!("(pid {first}) sees typing in terminals")));
    assert!(stop(&shell.home).contains("the next prompt starts one"));
}

#[test]
fn a_shells_exported_refusal_ends_it_and_no_status_line_brings_it_back() {
    let mut home = watched_home();
    home.run(&["prompt"]);
    let first = successor_of(&home, None);
    home.set("CANARY_PRESENCE", "off").run(&["prompt"]);
    until_gone(first);
    home.unset("CANARY_PRESENCE").run(&["statusline"]);
    assert!(!home.path(".canary/local/summoned").exists());

    home.run(&["prompt"]);
    let second = successor_of(&home, Some(first));
    assert!(home.run(&["settings", "no-watch"]).starts_with("the watcher is off"));
    until_gone(second);
    assert_eq!(home.run(&["config", "presence"]), "on\n");
}

#[test]
fn it_holds_no_pipe_terminal_or_folder() {
    let home = watched_home();
    let script = r#"CANARY_HOME=.canary "$0" prompt 7>&1 8</dev/zero | cat"#;
    assert!(home.command("sh").args(["-c", script, BINARY]).output().unwrap().status.success());
    let pid = successor_of(&home, None);
    let open = std::fs::read_dir(format!("/proc/{pid}/fd"))
        .unwrap()
        .flat_map(|it| it.unwrap().path().read_link());
    let open: Vec<_> = open.map(|it| it.display().to_string()).collect();
    assert!(!open.iter().any(|it| it.starts_with("pipe:") || it == "/dev/zero"), "{open:?}");
    home.sh(&format!(
        r#"[ $(readlink /proc/{pid}/cwd) = / ] && [ $(ps -o sid= -p {pid}) = {pid} ]"#
    ));
    assert!(home.run(&["setup", "--remove"]).contains("the watcher is stopped"));
    until_gone(pid);
}

#[test]
fn there_is_one_for_each_state_folder_and_none_unless_it_is_asked_for() {
    let mut home = home();
    home.run(&["prompt"]);
    assert_eq!(home.run(&["watch", "--stop"]), "no watcher is running\n");
    assert!(!home.path(".canary/local/summoned").exists());
    assert!(Home::new().failure(&["watch"]).contains("under CANARY_NOW"));

    let watcher = in_the_foreground(&home);
    assert!(home.failure(&["watch", "--"]).contains("a watcher is running already"));
    assert_eq!(stop(&home), "the watcher has stopped\n");
    assert!(last_words(watcher).ends_with("it was stopped, or a better watcher took over\n"));

    home.sh("mkdir .canary/local/watcher.draft");
    assert!(home.failure(&["watch"]).contains("cannot write ~/.canary/local/watcher"));
    assert!(home.set("CANARY_DISABLED", 1).failure(&["watch"]).contains("CANARY_DISABLED"));
}

#[test]
fn one_that_was_killed_is_replaced_and_one_that_cannot_start_is_not_tried_at_every_prompt() {
    let home = watched_home();
    home.run(&["statusline"]);
    let first = successor_of(&home, None);
    home.sh(&format!("kill -KILL {first}"));
    until_gone(first);
    until_doctor_says(&home, &["no watcher is running", "open a new shell"]);
    eventually("a second", || home.run(&["prompt"]).contains('▐') && pid(&home) != Some(first));
    stop(&home);

    home.sh("rm -rf .canary/local/summoned; mkdir .canary/local/watcher.draft");
    let mut tries = [(); 5]
        .map(|()| (home.run(&["prompt"]), home.fingerprint(".canary/local/summoned")).1)
        .to_vec();
    tries.dedup();
    assert!(tries.len() <= 2, "a minute may have passed, but not two");
}

#[test]
fn a_status_line_brings_back_one_that_gave_up_only_when_somebody_is_there() {
    let home = watched_home();
    home.write(".canary/local/watcher", r#"{"gave_up_at":1}"#);
    home.run(&["statusline"]);
    assert!(!home.path(".canary/local/summoned").exists() && pid(&home).is_none());
    home.record();
    home.run(&["statusline"]);
    successor_of(&home, None);
    stop(&home);
}

#[test]
fn it_leaves_when_the_setting_goes() {
    let home = watched_home();
    let watcher = in_the_foreground(&home);
    home.write(".canary/config", "presence=on\n");
    assert!(last_words(watcher).ends_with("the settings no longer ask for it\n"));
}

#[test]
fn it_gives_way_to_a_newer_binary_and_leaves_when_its_own_goes() {
    let home = watched_home();
    home.sh(&format!(
        "mkdir old new; cp '{BINARY}' old; cp '{BINARY}' new; touch -t 200001010000 old/canary"
    ));
    home.sh("old/canary prompt");
    let old = successor_of(&home, None);
    eventually("a newer one", || {
        home.sh("new/canary prompt");
        pid(&home) != Some(old)
    });
    let new = successor_of(&home, Some(old));
    home.sh("rm -rf .canary/local/summoned; old/canary prompt; new/canary prompt; [ ! -e .canary/local/summoned ]; rm -r new");
    until_gone(new);
}

#[test]
fn it_gives_way_to_one_that_sees_a_desktop_and_says_when_that_is_gone() {
    let mut home = watched_home();
    home.run(&["prompt"]);
    let blind = successor_of(&home, None);
    let server = Server::x11(&mut home);
    eventually("one that sees", || {
        home.run(&["prompt"]).contains('▐') && pid(&home) != Some(blind)
    });
    successor_of(&home, Some(blind));
    eventually("a here", || {
        home.sh("xdotool key shift");
        !heres(&home).is_empty()
    });
    assert!(
        home.run(&["watch", "--status"])
            .ends_with("on the desktop, through X11, and typing in terminals\n")
    );
    until_doctor_says(&home, &["passed: the watcher", "through X11"]);
    server.signal(&home, "STOP");
    until_doctor_says(&home, &["finding: the watcher", "and no desktop"]);
    stop(&home);
}

#[test]
fn a_suspended_one_is_dismissed_all_the_same() {
    let home = home();
    let watcher = in_the_foreground(&home);
    home.sh(&format!("kill -STOP {}", watcher.id()));
    let refusal = home.failure(&["watch", "--stop"]);
    home.sh(&format!("kill -CONT {}", watcher.id()));
    assert!(
        refusal.contains("will leave when it wakes")
            && last_words(watcher).contains("it was stopped")
    );
}

#[test]
fn typing_into_a_terminal_is_a_sign_of_work_with_no_desktop() {
    let home = home();
    let watcher = in_the_foreground(&home);
    Terminal::spawn(&home.command("cat"))
        .press_until("\r", |_| home.journal().contains(" presence\n"));
    stop(&home);
    assert!(
        last_words(watcher).contains("sees typing in terminals, and no desktop")
            && heres(&home).is_empty()
    );
}

#[test]
fn waylands_word_of_input_is_a_here_and_its_word_of_idleness_is_none() {
    std::thread::scope(|scope| {
        for (version, news, expected) in
            [(1, &[][..], 1), (2, &[IDLED, RESUMED, IDLED], 1), (2, &[IDLED], 0)]
        {
            scope.spawn(move || {
                let mut home = home();
                let heard = compositor(&mut home, version, news);
                let watcher = in_the_foreground(&home);
                eventually("a third question", || heard.lock().unwrap().questions >= 3);
                stop(&home);
                assert!(last_words(watcher).contains("through Wayland"));
                assert_eq!(
                    (heard.lock().unwrap().request, heres(&home).len().min(1)),
                    (version, expected)
                );
            });
        }
    });
}
