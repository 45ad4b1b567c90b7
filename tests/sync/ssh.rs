//! A real sshd on loopback, with the test's own keys.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use super::{lines, machine, sync};
use crate::support::{Home, eventually, real_now};

struct Sshd(Child);

impl Drop for Sshd {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Makes `there` the host `devbox` for `here`. Its login shell greets, and has a bare PATH.
fn serve(here: &Home, there: &Home, shell: &str) -> Sshd {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (near, far) = (here.path("").display().to_string(), there.path("").display().to_string());
    here.sh("ssh-keygen -q -t ed25519 -N '' -f key");
    there.sh("ssh-keygen -q -t ed25519 -N '' -f host; mkdir -p /run/sshd 2>/dev/null || :");
    let profile = std::env::var("LLVM_PROFILE_FILE").unwrap_or_default();
    there.write_script("login", &format!("printf Welcome; export HOME='{far}' PATH=/usr/bin:/bin TZ=UTC LLVM_PROFILE_FILE='{profile}'; exec {shell} -c \"$SSH_ORIGINAL_COMMAND\""));
    there.write("sshd_config", format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {far}host\nAuthorizedKeysFile {near}key.pub\nStrictModes no\nPidFile none\nForceCommand {far}login\n"
    ));
    here.write("ssh_config", format!(
        "Host devbox\nHostName 127.0.0.1\nPort {port}\nIdentityFile {near}key\nUserKnownHostsFile /dev/null\nStrictHostKeyChecking no\nRemoteCommand tmux\nRequestTTY force\n"
    ));
    here.write_script(
        "bin/ssh",
        &format!("echo \"$*\" >> {near}calls; exec /usr/bin/ssh -F {near}ssh_config \"$@\""),
    );
    let mut sshd = there.command("/usr/sbin/sshd");
    let sshd = Sshd(
        sshd.args(["-D", "-f", &format!("{far}sshd_config")])
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    eventually("sshd", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    sshd
}

fn two_machines() -> [Home; 2] {
    [machine(), machine()].map(|mut home| {
        home.on_the_real_clock().record();
        home
    })
}

#[test]
fn it_syncs_with_bash_or_fish_as_the_far_shell() {
    for shell in ["bash", "fish"] {
        let [here, there] = two_machines();
        let _sshd = serve(&here, &there, shell);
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
    let _sshd = serve(&here, &there, "bash");
    here.write(".canary/config", "presence=off\nsync='devbox ~/unmounted'\n");
    here.write_script("bin/pactl", "echo asked > ~/sensed");
    let watcher =
        here.command(crate::support::BINARY).arg("watch").stdout(Stdio::piped()).spawn().unwrap();
    eventually("the first round", || lines(&there).len() == 2 && lines(&here).len() == 2);
    assert!(here.run(&["watch", "--status"]).contains("CANARY_PRESENCE is off"));

    let began = real_now();
    there.record();
    eventually("half a minute", || real_now() > began + 30);
    eventually("the next round", || lines(&here).len() == 3);
    assert!(
        here.read("calls").contains("BatchMode=yes") && here.read("calls").lines().count() == 1
    );
    assert!(here.run(&["sync", "--status"]).contains("unmounted: never synced; cannot read"));
    assert_eq!(here.read("sensed"), "");

    // Its threads end with their peers.
    here.write(".canary/config", "presence=watch\ncalls=off\n");
    let threads = || std::fs::read_dir(format!("/proc/{}/task", watcher.id())).unwrap().count();
    eventually("one thread", || threads() == 1);
    here.run(&["watch", "--stop"]);
    assert!(watcher.wait_with_output().unwrap().stdout.starts_with(b"the watcher"));
}
