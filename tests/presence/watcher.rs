//! The watcher's life: who starts it, what it reports, and when it leaves.

use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::stand_ins::Server;
use super::{doctors_word, heres, home, until_doctor_says, watched_home};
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

pub fn last_words(watcher: Child) -> String {
    String::from_utf8(watcher.wait_with_output().unwrap().stdout).unwrap()
}

pub fn stop(home: &Home) -> String {
    let (pid, said) = (pid(home).unwrap(), home.run(&["watch", "--stop"]));
    until_gone(pid);
    said
}

/// Runs a scene beside a watcher, and waits until that has gone.
pub fn while_watched(home: &mut Home, scene: impl FnOnce(&mut Home)) {
    let watcher = in_the_foreground(home);
    scene(home);
    stop(home);
    assert!(last_words(watcher).ends_with("it was stopped\n"));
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
    eventually("its end", || {
        home.set("CANARY_PRESENCE", "off").run(&["prompt"]);
        !is_running(first)
    });
    home.unset("CANARY_PRESENCE").run(&["statusline"]);
    assert_eq!(home.run(&["watch", "--detached"]), "", "nor does a login");
    assert!(home.fingerprint(".canary/local/started").is_empty() && pid(&home) == Some(first));

    home.run(&["prompt"]);
    let second = successor_of(&home, Some(first));
    assert!(home.run(&["setup", "--no-watch"]).contains("the watcher is off"));
    until_gone(second);
    assert_eq!(home.run(&["config", "presence"]), "off\n");
}

#[test]
fn it_notes_from_when_a_file_that_was_edited_by_hand_has_disabled_the_bird() {
    let home = watched_home();
    let watcher = in_the_foreground(&home);
    home.append(".canary/config", "\ndisabled=on\n");
    last_words(watcher);
    assert!(home.read(".canary/local/disabled").contains(r#""is_open":true"#));
}

/// Runs a script on what passes for another machine, with its own host name and no terminals.
#[cfg(target_os = "linux")]
fn on_a_machine_of_its_own(home: &Home, script: &str) -> String {
    let own = "mount -t devpts -o newinstance none /dev/pts; echo 1 > id; mount --bind id /etc/machine-id";
    let mut machine = home.command("unshare");
    machine.args(["--map-root-user", "--uts", "--mount", "sh", "-ec"]);
    let output = machine.args([&format!("{own}; {script}"), BINARY]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn a_machine_that_is_renamed_keeps_its_watcher() {
    let script = r#""$0" watch | { read -r _; hostname renamed; "$0" watch --stop; cat; }"#;
    let said = on_a_machine_of_its_own(&home(), script);
    assert_eq!(said, "the watcher has stopped\nthe watcher has left: it was stopped\n");
}

#[test]
#[cfg(target_os = "linux")]
fn one_that_was_started_over_ssh_leaves_when_no_terminal_is_left() {
    let mut home = watched_home();
    let script = r#"exec "$0" watch"#;
    let said = on_a_machine_of_its_own(home.set("SSH_CONNECTION", "far"), script);
    assert!(said.ends_with("it was started over ssh, and no terminal is left\n"), "{said}");
}

#[test]
fn each_hook_that_shows_a_person_starts_a_missing_one() {
    for hook in [&["touch"][..], &["here"], &["record", "--", "ls"]] {
        let home = watched_home();
        home.run(hook);
        successor_of(&home, None);
        stop(&home);
    }
}

#[test]
fn a_logins_watcher_goes_by_what_the_latest_prompt_exported() {
    let mut home = home();
    home.sh("mkdir carried");
    home.record();
    let exports = [("CANARY_PRESENCE", "watch"), ("CANARY_SYNC", "~/carried")];
    home.command(BINARY).arg("prompt").envs(exports).output().unwrap();
    successor_of(&home, None);
    stop(&home);

    home.sh("rm -f carried/*");
    let mut login = home.command(BINARY).args(["watch", "--detached"]).spawn().unwrap();
    eventually("a sync", || !files_below(&home.path("carried")).is_empty());
    home.set("CANARY_PRESENCE", "").set("CANARY_SYNC", "");
    eventually("its end", || {
        home.run(&["prompt"]);
        login.try_wait().unwrap().is_some()
    });
}

#[test]
fn a_prompts_watcher_does_not_keep_that_shells_exports() {
    let mut home = watched_home();
    home.set("CANARY_CALLS", "off").run(&["prompt"]);
    let pid = successor_of(&home, None);
    let environment = std::fs::read_to_string(format!("/proc/{pid}/environ")).unwrap();
    assert!(environment.contains("HOME=") && !environment.contains("CANARY_CALLS"));
    stop(&home);
}

#[test]
fn a_refusal_that_version_0_3_noted_holds_until_the_setting_is_changed() {
    let home = watched_home();
    home.write(".canary/local/refused/watcher", "");
    home.run(&["touch"]);
    assert!(home.fingerprint(".canary/local/started").is_empty() && pid(&home).is_none());
    home.run(&["config", "presence", "watch"]);
    home.run(&["touch"]);
    successor_of(&home, None);
    stop(&home);
}

#[test]
fn no_plugin_brings_it_back_after_an_uninstall() {
    let home = watched_home();
    home.run(&["uninstall"]);
    home.run(&["touch"]);
    assert!(home.fingerprint(".canary/local/started").is_empty() && pid(&home).is_none());
    assert!(doctors_word(&home).contains("canary has been taken out"));
    home.run(&["setup", "zsh"]);
    home.run(&["touch"]);
    successor_of(&home, None);
    stop(&home);
}

#[test]
#[cfg(target_os = "linux")]
fn a_watcher_that_goes_by_the_host_name_is_stopped_too() {
    let script =
        r#": > id; "$0" watch | { read -r _; echo 1 > id; "$0" watch --stop >/dev/null; cat; }"#;
    assert_eq!(on_a_machine_of_its_own(&home(), script), "the watcher has left: it was stopped\n");
}

#[test]
fn a_login_tells_a_running_watcher_of_its_desktop() {
    while_watched(&mut watched_home(), |home| {
        let _server = Server::x11(home);
        assert_eq!(home.run(&["watch", "--detached"]), "");
        until_doctor_says(home, &["passed: the watcher", "through X11"]);
    });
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
    until_doctor_says(&home, &["finding: no watcher is running", "run `canary prompt`"]);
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
fn it_leaves_when_the_setting_goes() {
    let home = watched_home();
    let watcher = in_the_foreground(&home);
    home.write(".canary/config", "presence=on\n");
    assert!(last_words(watcher).ends_with("the settings do not ask for it\n"));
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
fn when_its_link_leads_to_a_new_binary_that_one_takes_over_with_no_prompt() {
    let home = watched_home();
    home.sh(&format!("cp '{BINARY}' old; cp old new; ln -s old link; ./link prompt"));
    let first = successor_of(&home, None);
    home.sh("ln -sf new link; rm old");
    let second = successor_of(&home, Some(first));
    home.sh(&format!("[ $(readlink /proc/{second}/exe) = $PWD/new ]"));
    stop(&home);
}

#[test]
fn it_asks_every_desktop_that_a_prompt_has_run_on_and_says_when_one_is_gone() {
    let mut home = watched_home();
    home.run(&["prompt"]);
    let watcher = successor_of(&home, None);
    let first = Server::x11(&mut home);
    until_doctor_says(
        &home,
        &["finding: the watcher", "does not see this desktop", "run `canary prompt`"],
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
