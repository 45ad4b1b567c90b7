//! Syncs over ssh, by hand and in the background.

use std::process::{Child, Stdio};

use super::sshd::{Running, logins, serve};
use super::{lines, machine, sync};
use crate::support::{BINARY, Home, eventually, real_now};

fn two_machines() -> [Home; 2] {
    [machine(), machine()].map(|mut home| {
        home.on_the_real_clock().record();
        home
    })
}

/// A watcher that syncs with `devbox` and senses nothing.
struct Watcher<'a>(&'a Home, Child);

impl<'a> Watcher<'a> {
    fn start(home: &'a Home) -> Self {
        home.write(".canary/config", "presence=off\nsync=devbox\n");
        Self(home, home.command(BINARY).arg("watch").stdout(Stdio::null()).spawn().unwrap())
    }

    fn wait_for_status(&self, words: &str) {
        eventually(words, || self.0.run(&["sync", "--status"]).contains(words));
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.0.output(&["watch", "--stop"], "");
        let _ = self.1.wait();
    }
}

/// Checks that the person's session on that host ends when they leave it, while the watcher syncs.
fn assert_own_ssh_ends(here: &Home, host: &str, on: &Home) {
    let mut session = here.command(here.path("bin/ssh"));
    session.args([host, "touch ~/in; until [ -e ~/exit ]; do sleep 0.1; done"]);
    let mut session = Running(session.stdin(Stdio::null()).spawn().unwrap());
    eventually("the login", || on.path("in").exists());
    let watcher = Watcher::start(here);
    watcher.wait_for_status("devbox: synced");
    on.write("exit", "");
    eventually("the end of the person's ssh", || session.0.try_wait().unwrap().is_some());
}

fn share_connections(here: &Home, more: &str) {
    let path = here.path("cm-%n");
    here.append(
        "ssh_config",
        format!("Host *\nControlMaster auto\nControlPath {}\n{more}\n", path.display()),
    );
}

#[test]
fn it_syncs_with_bash_or_fish_as_the_far_shell() {
    for shell in ["bash", "fish"] {
        let [here, there] = two_machines();
        there.write_script(
            "login",
            &format!("printf Welcome; exec {shell} -c \"$SSH_ORIGINAL_COMMAND\""),
        );
        let login = format!("ForceCommand {}", there.path("login").display());
        let _sshd = serve(&here, &there, "devbox", &login);
        here.append("ssh_config", "RemoteCommand tmux\nRequestTTY force\n");
        assert_eq!(sync(&here, "devbox"), "sent 1 event, received 1 event");
        assert_eq!(lines(&here), lines(&there));
    }
}

#[test]
fn a_peers_name_is_never_an_option_and_a_missing_ssh_is_named() {
    let mut home = Home::new();
    home.write_script("bin/ssh", "printf '%s\\n' \"$@\" > arguments");
    home.failure(&["sync", "--", "-oProxyCommand=id"]);
    assert!(home.read("arguments").ends_with("--\n-oProxyCommand=id\nsh\n"));
    assert!(home.set("PATH", "/none").failure(&["sync", "devbox"]).contains("cannot run ssh"));
}

#[test]
fn the_watcher_syncs_by_itself_over_one_connection_with_presence_off_and_makes_no_folder() {
    let [here, there] = two_machines();
    let _sshd = serve(&here, &there, "devbox", "");
    here.write(".canary/config", "presence=off\nsync='devbox ~/unmounted'\n");
    here.write_script("bin/pactl", "echo asked > ~/sensed");
    let watcher = here.command(BINARY).arg("watch").stdout(Stdio::piped()).spawn().unwrap();
    eventually("the first round", || lines(&there).len() == 2 && lines(&here).len() == 2);
    assert!(here.run(&["watch", "--status"]).contains("CANARY_PRESENCE is off"));

    let began = real_now();
    there.record();
    eventually("half a minute", || real_now() > began + 30);
    eventually("the next round", || lines(&here).len() == 3);
    assert_eq!(logins(&there), 1);
    assert!(here.run(&["sync", "--status"]).contains("unmounted: never synced; cannot read"));
    assert_eq!(here.read("sensed"), "");

    // Its threads end with their peers.
    here.write(".canary/config", "presence=watch\ncalls=off\n");
    let threads = || std::fs::read_dir(format!("/proc/{}/task", watcher.id())).unwrap().count();
    eventually("one thread", || threads() == 1);
    here.run(&["watch", "--stop"]);
    assert!(watcher.wait_with_output().unwrap().stdout.starts_with(b"the watcher"));
}

#[test]
fn the_watcher_does_not_keep_the_persons_ssh_from_ending() {
    let [here, there] = two_machines();
    let _sshd = serve(&here, &there, "devbox", "");
    share_connections(&here, "");
    assert_own_ssh_ends(&here, "devbox", &there);
}

#[test]
fn the_watcher_does_not_keep_the_persons_ssh_to_a_jump_host_from_ending() {
    for way in ["ProxyJump gate", "ProxyJump gate,inner", "ProxyCommand ssh -W %h:%p gate"] {
        let [here, there] = two_machines();
        let [gate, inner] = [Home::new(), Home::new()];
        let hosts = [(&gate, "gate"), (&inner, "inner"), (&there, "devbox")];
        let _sshds = hosts.map(|(home, name)| serve(&here, home, name, ""));
        here.append("ssh_config", format!("{way}\n"));
        share_connections(&here, "");
        assert_own_ssh_ends(&here, "gate", &gate);
        assert_eq!([logins(&gate), logins(&inner)], [2, usize::from(way.contains("inner"))]);
    }
}

#[test]
fn the_watcher_shares_a_master_that_runs_on_by_itself() {
    let [here, there] = two_machines();
    let _sshd = serve(&here, &there, "devbox", "");
    share_connections(&here, "ControlPersist 60");
    assert_own_ssh_ends(&here, "devbox", &there);
    here.sh("ssh -O exit devbox");
    assert_eq!(logins(&there), 1);
}

#[test]
fn a_command_that_is_ssh_shares_only_a_master_that_runs_on_by_itself() {
    for (persist, expected_logins) in [("ControlPersist 60", 1), ("", 2)] {
        let [mut here, there] = two_machines();
        let _sshd = serve(&here, &there, "devbox", "");
        share_connections(&here, persist);
        assert_own_ssh_ends(here.set("CANARY_SYNC", "'via:ssh devbox'"), "devbox", &there);
        here.sh("ssh -O exit devbox || :");
        assert_eq!(logins(&there), expected_logins);
    }
}

#[test]
fn a_proxy_command_that_is_ssh_shares_a_master_that_runs_on_by_itself() {
    let [here, there] = two_machines();
    let gate = Home::new();
    let _sshds =
        [(&gate, "gate"), (&there, "devbox")].map(|(home, name)| serve(&here, home, name, ""));
    here.append("ssh_config", "ProxyCommand ssh -W %h:%p gate\n");
    share_connections(&here, "ControlPersist 60");
    assert_own_ssh_ends(&here, "gate", &gate);
    here.sh("ssh -O exit gate");
    assert_eq!(logins(&gate), 1);
}

#[test]
fn the_watcher_opens_no_dialog_for_a_jump_host_however_that_is_reached() {
    for way in ["ProxyJump gate", "ProxyCommand env ssh -W %h:%p gate"] {
        let [mut here, there] = two_machines();
        let gate = Home::new();
        let _sshds =
            [(&gate, "gate"), (&there, "devbox")].map(|(home, name)| serve(&here, home, name, ""));
        here.append("ssh_config", format!("{way}\n"));
        here.sh("ssh-keygen -q -p -N 'a passphrase' -f key");
        here.write_script("askpass", "echo \"$1\" >> ~/dialogs");
        let askpass = here.path("askpass");
        here.set("DISPLAY", ":none").set("SSH_ASKPASS", askpass.display());
        Watcher::start(here.set("SSH_ASKPASS_REQUIRE", "force")).wait_for_status("never synced;");
        assert_eq!(here.read("dialogs"), "");
    }
}

#[test]
fn a_command_that_is_ssh_is_kept_as_quiet_as_a_host() {
    let [mut here, _] = two_machines();
    here.write_script("bin/ssh", "echo \"$* $SSH_AUTH_SOCK $SSH_ASKPASS_REQUIRE\" > ~/call");
    here.write("agent", "");
    let agent = here.path("agent").display().to_string();
    here.set("SSH_AUTH_SOCK", &agent).set("CANARY_SYNC", "'via:ssh far sudo -u dev'");
    Watcher::start(&here).wait_for_status("never synced;");
    let call = here.read("call");
    assert!(call.ends_with(&format!("-S none far sudo -u dev sh {agent} never\n")), "{call}");
}

#[test]
fn after_a_refused_key_the_watcher_waits_for_a_sync_by_hand() {
    let [here, there] = two_machines();
    let _sshd = serve(&here, &there, "devbox", "");
    there.write("authorized_keys", "");
    Watcher::start(&here).wait_for_status("Permission denied (publickey).; the background waits");

    // A new watcher would try at once, and has had the time for that once it has done the folder twice.
    there.write("authorized_keys", here.read("key.pub"));
    here.sh("mkdir first second");
    let watcher = Watcher::start(&here);
    for folder in ["~/first", "~/second"] {
        here.write(".canary/config", format!("presence=off\nsync='devbox {folder}'\n"));
        watcher.wait_for_status(&format!("{folder}: synced"));
    }
    assert_eq!(logins(&there), 0);

    sync(&here, "devbox");
    eventually("the watcher's own login", || logins(&there) == 2);
}

#[test]
fn forget_takes_the_time_of_a_refused_key_too() {
    let [mut here, there] = two_machines();
    let _sshd = serve(&here, &there, "devbox", "");
    there.write("authorized_keys", "");
    Watcher::start(&here).wait_for_status("the background waits");
    here.set("CANARY_NOW", crate::support::real_now() + 3 * 86_400);
    here.run(&["forget", "--before", "today", "--yes"]);
    let notes = crate::support::files_below(&here.path(".canary/local/peers"));
    assert!(std::fs::read_to_string(&notes[0]).unwrap().contains(r#""hold":null"#));
}

#[test]
fn the_watcher_does_not_fill_a_state_folder_that_was_made_after_a_purge() {
    let [here, there] = two_machines();
    let _sshd = serve(&here, &there, "devbox", "");
    sync(&here, "devbox");
    there.sh("mv .canary purged");
    there.record();
    Watcher::start(&here).wait_for_status("to fill it, run `canary sync devbox`");
    assert_eq!(lines(&there).len(), 1);
    assert_eq!(sync(&here, "devbox"), "sent 2 events, received 1 event");
}
