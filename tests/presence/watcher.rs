//! The watcher's life: who starts it, what it reports, and when it leaves.

use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::stand_ins::{IDLED, RESUMED, Server, compositor, mutter};
use super::{doctors_word, heres, home, until_doctor_says, watched_home, with_ioreg};
use crate::shells::{BIRD, Flavour, Shell, Terminal};
use crate::support::{BINARY, Home, eventually, files_below};

in_shells!(all: a_prompt_starts_one_that_outlives_its_shell);

/// Its name is a hash of the machine's.
fn lock_file(home: &Home) -> Option<PathBuf> {
    let files = files_below(&home.path(".canary/local/watchers"));
    files.into_iter().find(|file| file.extension().is_none())
}

fn pid(home: &Home) -> Option<u64> {
    serde_json::from_slice::<Value>(&std::fs::read(lock_file(home)?).ok()?).ok()?["pid"].as_u64()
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

pub fn in_the_foreground(home: &Home) -> Child {
    let watcher = home.command(BINARY).arg("watch").stdout(Stdio::piped()).spawn().unwrap();
    successor_of(home, None);
    watcher
}

fn last_words(watcher: Child) -> String {
    String::from_utf8(watcher.wait_with_output().unwrap().stdout).unwrap()
}

pub fn stop(home: &Home) -> String {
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
    assert!(home.fingerprint(".canary/local/started").is_empty() && pid(&home).is_none());

    home.run(&["prompt"]);
    let second = successor_of(&home, Some(first));
    assert!(home.run(&["setup", "--no-watch"]).contains("the watcher is off"));
    until_gone(second);
    assert_eq!(home.run(&["config", "presence"]), "on\n");
}

#[test]
#[cfg(target_os = "linux")]
fn when_the_machine_is_renamed_another_takes_over_with_no_prompt() {
    let home = watched_home();
    let script = r#""$0" watch & read -r _; hostname renamed; wait"#;
    let mut machine = home.command("unshare");
    machine.args(["--map-root-user", "--uts", "sh", "-c", script, BINARY]);
    let mut machine = machine.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    successor_of(&home, None);
    let first = lock_file(&home).unwrap();
    drop(machine.stdin.take());
    assert!(last_words(machine).ends_with("the machine was renamed\n"));
    std::fs::remove_file(first).unwrap();
    let second = successor_of(&home, None);
    std::fs::remove_file(lock_file(&home).unwrap()).unwrap();
    until_gone(second);
}

#[test]
fn one_that_syncs_is_replaced_only_when_its_ssh_agent_has_gone_and_a_shell_has_another() {
    let mut home = watched_home();
    home.sh("mkdir carried; touch old new; echo 'sync=~/carried' >> .canary/config");
    let mut prompt_with = |agent: &str, before: &str| {
        let socket = home.path(agent);
        home.sh(before);
        home.set("SSH_AUTH_SOCK", socket.display()).run(&["prompt"]);
        successor_of(&home, None)
    };
    let first = prompt_with("old", ":");
    assert_eq!([prompt_with("new", ":"), prompt_with("stale", "rm old")], [first; 2]);
    assert_ne!(prompt_with("new", ":"), first);
    until_gone(first);
    stop(&home);
}

#[test]
fn it_holds_no_pipe_terminal_or_folder() {
    let mut home = watched_home();
    // pactl is heard through a pipe of the watcher's own.
    home.set("CANARY_CALLS", "off");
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
    assert!(home.fingerprint(".canary/local/started").is_empty() && pid(&home).is_none());
    assert!(Home::new().failure(&["watch"]).contains("under CANARY_NOW"));

    let watcher = in_the_foreground(&home);
    assert!(home.failure(&["watch", "--"]).contains("a watcher is running already"));
    let draft = lock_file(&home).unwrap().with_extension("draft");
    assert_eq!(stop(&home), "the watcher has stopped\n");
    assert!(last_words(watcher).ends_with("it was stopped\n"));

    std::fs::create_dir(draft).unwrap();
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

    home.sh("cd .canary/local; rm -rf started watchers; : > watchers");
    let mut tries = [(); 5]
        .map(|()| (home.run(&["prompt"]), home.fingerprint(".canary/local/started")).1)
        .to_vec();
    tries.dedup();
    assert!(tries.len() <= 2, "a minute may have passed, but not two");
}

#[test]
fn a_status_line_brings_back_one_that_gave_up_only_when_somebody_is_there() {
    let home = watched_home();
    home.run(&["statusline"]);
    successor_of(&home, None);
    let file = lock_file(&home).unwrap();
    stop(&home);
    std::fs::write(file, r#"{"gave_up":true}"#).unwrap();
    // It may have seen another test's typing.
    home.sh("rm -rf .canary/journal");
    home.run(&["statusline"]);
    assert!(home.fingerprint(".canary/local/started").is_empty() && pid(&home).is_none());
    home.record();
    home.run(&["statusline"]);
    successor_of(&home, None);
    stop(&home);
}

#[test]
fn a_status_line_leaves_the_desktop_to_a_running_watcher() {
    let mut home = with_ioreg("false");
    home.set("CANARY_PRESENCE", "watch").run(&["statusline"]);
    successor_of(&home, None);
    assert_eq!(home.fingerprint(".canary/local/asked").len(), 1);
    home.sh("rm -r .canary/local/asked");
    home.run(&["statusline"]);
    assert!(home.fingerprint(".canary/local/asked").is_empty());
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
fn it_leaves_when_its_binary_goes() {
    let home = watched_home();
    home.sh(&format!("cp '{BINARY}' copy; ./copy prompt"));
    let watcher = successor_of(&home, None);
    home.sh("rm copy");
    until_gone(watcher);
}

#[test]
fn it_asks_every_desktop_that_a_prompt_has_run_on_and_says_when_one_is_gone() {
    let mut home = watched_home();
    home.run(&["prompt"]);
    let watcher = successor_of(&home, None);
    let first = Server::x11(&mut home);
    until_doctor_says(
        &home,
        &["finding: the watcher", "does not see this desktop", "open a new shell"],
    );
    // While it is stopped, it cannot take up the word that this prompt leaves.
    home.sh(&format!("kill -STOP {watcher}"));
    eventually("word of the desktop", || {
        home.run(&["prompt"]);
        doctors_word(&home).contains("it is about to ask this desktop")
    });
    home.sh(&format!("kill -CONT {watcher}"));
    until_doctor_says(&home, &["passed: the watcher", "through X11"]);

    // A new login has a new cookie, in a file of another name.
    let _second = Server::x11(&mut home);
    home.sh("mv .Xauthority cookie");
    let cookie = home.path("cookie");
    home.set("XAUTHORITY", cookie.display()).run(&["prompt"]);
    first.signal(&home, "STOP");
    home.sh("rm -rf .canary/journal");
    eventually("a here", || {
        home.sh("xdotool key shift");
        !heres(&home).is_empty()
    });
    home.set("DISPLAY", format!(":{}", first.address)).unset("XAUTHORITY");
    until_doctor_says(&home, &["finding: the watcher", "did not answer in time"]);
    assert_eq!(pid(&home), Some(watcher));
    stop(&home);
}

#[test]
fn gnomes_idle_time_is_input_only_if_a_watch_has_fired() {
    std::thread::scope(|scope| {
        for (fires, expected) in [(false, 0), (true, 1)] {
            scope.spawn(move || {
                let mut home = home();
                let _bus = Server::bus(&mut home, "path");
                let questions = mutter(&home, [1_000_000_u64, 0], fires);
                let mut watcher = in_the_foreground(&home);
                eventually("a third question", || *questions.lock().unwrap() >= 3);
                stop(&home);
                watcher.wait().unwrap();
                let mut recent = heres(&home);
                recent.retain(|&time| time > crate::support::real_now() - 900);
                assert_eq!(recent.len().min(1), expected);
            });
        }
    });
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
    Terminal::script(&home, "$0 prompt; cat")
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
