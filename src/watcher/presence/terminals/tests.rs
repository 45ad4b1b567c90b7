//! In real ptys. Other tests have terminals too, so each of these looks only at those it opened.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use expectrl::session::OsSession;

use super::*;
use crate::os::{Clocks, Deadline};

/// A shell's script in a pty and a folder of its own.
struct Pty {
    session: OsSession,
    folder: tempfile::TempDir,
}

impl Pty {
    fn running(script: &str) -> Self {
        let (folder, mut shell) = (tempfile::tempdir().unwrap(), Command::new("sh"));
        shell.args(["-c", script]).current_dir(&folder).env("TERM", "xterm").env_remove("TMUX");
        Self { session: expectrl::Session::spawn(shell).unwrap(), folder }
    }

    fn in_tmux() -> Self {
        let server =
            "tmux -f /dev/null -S socket new 'tty > pane; cat' \\; set -g exit-unattached on";
        Self::running(&format!("tty > outer; exec {server}"))
    }

    fn named_in(&self, file: &str) -> String {
        let read = || fs::read_to_string(self.folder.path().join(file)).unwrap_or_default();
        until(|| read().strip_prefix("/dev/")?.strip_suffix('\n').map(String::from))
    }

    /// Gives input until the terminal's access time moves, which takes up to eight seconds.
    fn until_read(&mut self, name: &str, give_input: fn(&mut Self)) {
        let accessed = || Path::new("/dev").join(name).metadata().unwrap().atime();
        let before = accessed();
        until(|| {
            give_input(self);
            (accessed() != before).then_some(())
        });
    }

    fn type_a_line(&mut self) {
        self.session.write_all(b"a\r").unwrap();
    }
}

fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Deadline::after(Duration::from_secs(60));
    loop {
        assert!(!deadline.has_passed());
        std::thread::sleep(Duration::from_millis(200));
        if let Some(found) = attempt() {
            return found;
        }
    }
}

/// Whether the person typed, by a first look at this terminal alone.
fn typed_into(name: &str, desktop_idle: Option<Seconds>, has_had_a_prompt: bool) -> bool {
    let (mut terminals, now) = (own_terminals(), Clocks::now().wall / 1000);
    terminals.retain(|it, _| it == name);
    assert_eq!(terminals.len(), 1);
    Terminals::default()
        .look_at(terminals, now, desktop_idle.map(|it| now - it), &|_| has_had_a_prompt)
        .is_some()
}

#[test]
fn typing_counts_unless_the_desktop_saw_none() {
    let mut pty = Pty::running("tty > outer; cat");
    let name = pty.named_in("outer");
    assert!(!typed_into(&name, None, true), "opening a terminal is not typing");
    pty.until_read(&name, Pty::type_a_line);
    assert_eq!(
        [None, Some(0), Some(600)].map(|idle| typed_into(&name, idle, true)),
        [true, true, false]
    );
    assert!(!typed_into(&name, None, false), "a test suite opens terminals too");
}

#[test]
fn a_script_that_drives_tmux_is_not_the_person_and_typing_into_its_client_is() {
    let mut pty = Pty::in_tmux();
    let [outer, pane] = ["outer", "pane"].map(|file| pty.named_in(file));
    pty.until_read(&pane, |pty| {
        let mut tmux = Command::new("tmux");
        tmux.args(["-S", "socket", "send-keys", "a", "Enter"]).current_dir(&pty.folder);
        assert!(tmux.status().unwrap().success());
    });
    assert_eq!([typed_into(&pane, None, true), typed_into(&outer, None, false)], [false, false]);
    pty.until_read(&outer, Pty::type_a_line);
    assert!(typed_into(&outer, None, false));
}

#[test]
fn keys_come_from_whatever_started_the_terminal() {
    let keys = |host: &str, name: &str| {
        let host = Process { pid: 1, words: vec![host.into()], ..Process::default() };
        let shell =
            Process { pid: 2, parent: 1, terminal: Some(name.into()), ..Process::default() };
        keys_of(name, &[host, shell])
    };
    assert_eq!(
        [keys("sshd-session", "pts/1"), keys("login", "tty2")],
        [Keys::Remote(Holder::Session(2)), Keys::Console]
    );
    assert_eq!([keys("tmux: server", "pts/1"), keys("/bin/SCREEN", "ttys001")], [Keys::Pane; 2]);
    assert_eq!(
        [keys("xterm", "pts/1"), keys("Terminal", "ttys001")],
        [Keys::Window(Holder::Session(2)); 2]
    );
}

#[test]
fn an_input_is_told_once_and_never_if_it_is_stale_or_from_another_clock() {
    let mut terminals = Terminals::default();
    let mut look = |read, now| {
        let console = Terminal { device: 0, inode: 0, made: 0, read, keys: None, judged_at: 0 };
        terminals.look_at([("tty63".into(), console)].into(), now, Some(0), &|_| false)
    };
    assert_eq!([look(100, 105), look(100, 115), look(120, 150)], [Some(100), None, Some(120)]);
    assert_eq!([look(160, 191), look(900, 200), look(900, 905)], [None; 3]);
}

#[test]
fn a_terminal_that_takes_over_a_name_is_judged_afresh() {
    let pane =
        Terminal { device: 0, inode: 1, made: 0, read: 90, keys: Some(Keys::Pane), judged_at: 0 };
    let typing_at = |inode| {
        let now = [("tty63".into(), Terminal { inode, read: 100, keys: None, ..pane })].into();
        Terminals([("tty63".into(), pane)].into()).look_at(now, 105, None, &|_| false)
    };
    assert_eq!([1, 2].map(typing_at), [None, Some(100)]);
}

/// Looks at input into a terminal of which the keys were judged some seconds ago. No process has
/// it, so a new judgment finds the console.
fn is_typing(keys: Keys, judged_ago: Seconds, has_had_prompt: bool) -> bool {
    let judged_at = 105 - judged_ago;
    let known = Terminal { device: 0, inode: 1, made: 0, read: 90, keys: Some(keys), judged_at };
    let now = [("tty63".into(), Terminal { read: 100, ..known })].into();
    let mut terminals = Terminals([("tty63".into(), known)].into());
    terminals.look_at(now, 105, Some(0), &|_| has_had_prompt).is_some()
}

#[test]
fn a_remote_logins_input_counts_only_after_a_prompt_or_with_a_multiplexers_client() {
    let logins = [(Holder::Session(2), false), (Holder::Session(2), true), (Holder::Client, false)];
    let counted =
        logins.map(|(holder, has_had_prompt)| is_typing(Keys::Remote(holder), 0, has_had_prompt));
    assert_eq!(counted, [false, true, true]);
}

#[test]
fn a_terminal_that_is_not_the_persons_is_judged_again_after_a_minute() {
    let keys = Keys::Remote(Holder::Session(2));
    assert_eq!([59, 60].map(|seconds| is_typing(keys, seconds, false)), [false, true]);
}
