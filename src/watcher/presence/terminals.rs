//! Typing into terminals. A terminal's access time moves when a program reads input from it.

use std::collections::BTreeMap;
use std::io::{IsTerminal, stdin};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::hash::hash;
use crate::os::processes::{self, Owner, Process};
use crate::os::{files, machine};
use crate::time::{MINUTE, Seconds, UnixTime};

const MULTIPLEXERS: [&str; 3] = ["tmux", "screen", "zellij"];
const REMOTE_LOGINS: [&str; 4] = ["sshd", "mosh-server", "dropbear", "tailscaled"];
/// An access time that is older was left before the last look, or by another clock.
const FRESH_FOR: Seconds = 30;
/// How far a desktop's time for a key may fall short of the terminal's.
const SLACK: Seconds = 10;

/// Where a terminal's keys come from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Keys {
    /// A window on this machine, or a program.
    Window(Holder),
    /// A login from another machine, or a script there.
    Remote(Holder),
    Console,
    /// A multiplexer. A person's keys also pass through its client's terminal, and a script's do not.
    Pane,
}

/// What runs in a terminal.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Holder {
    /// A multiplexer's client, whose prompts run in other terminals.
    Client,
    /// Any other session. Test suites and scripts open terminals too, so this one is the person's
    /// only if the bird's prompt has run in it.
    Session(u32),
}

/// The person's terminals, by their names below /dev.
#[derive(Default)]
pub struct Terminals(BTreeMap<String, Terminal>);

#[derive(Clone, Copy)]
struct Terminal {
    device: u64,
    /// With `made`, it tells a new terminal from an earlier one of the same name.
    inode: u64,
    made: UnixTime,
    read: UnixTime,
    /// Where its keys come from. Finding out takes the whole process table, so it waits for input.
    keys: Option<Keys>,
    judged_at: UnixTime,
}

impl Terminals {
    /// Finds the latest typing since the last look. `desktop_input` is the last input on any desktop
    /// that can tell. `has_had_prompt` takes a key from `own_terminal_key`.
    pub fn typing(
        &mut self,
        now: UnixTime,
        desktop_input: Option<UnixTime>,
        has_had_prompt: &dyn Fn(u64) -> bool,
    ) -> Option<UnixTime> {
        self.look_at(own_terminals(), now, desktop_input, has_had_prompt)
    }

    fn look_at(
        &mut self,
        mut terminals: BTreeMap<String, Terminal>,
        now: UnixTime,
        desktop_input: Option<UnixTime>,
        has_had_prompt: &dyn Fn(u64) -> bool,
    ) -> Option<UnixTime> {
        let mut latest = None;
        for (name, terminal) in &mut terminals {
            let known = self.0.get(name).filter(|known| known.is_same_as(terminal));
            if let Some(known) = known {
                *terminal = Terminal { read: terminal.read, ..*known };
            }
            let has_moved = match known {
                Some(known) => known.read != terminal.read,
                None => terminal.read > terminal.made,
            };
            if !has_moved || !(0..=FRESH_FOR).contains(&(now - terminal.read)) {
                continue;
            }
            let desktop_agrees = desktop_input.is_none_or(|input| input >= terminal.read - SLACK);
            let device = terminal.device;
            let is_person_typing = match terminal.judge(name, now, has_had_prompt) {
                Keys::Window(holder) => desktop_agrees && holder.is_person(device, has_had_prompt),
                Keys::Remote(holder) => holder.is_person(device, has_had_prompt),
                Keys::Console => true,
                Keys::Pane => false,
            };
            if is_person_typing {
                latest = latest.max(Some(terminal.read));
            }
        }
        self.0 = terminals;
        latest
    }
}

impl Terminal {
    fn is_same_as(&self, other: &Self) -> bool {
        self.inode == other.inode && self.made == other.made
    }

    /// Says where the keys come from. A terminal that is not the person's is judged again after a
    /// minute, since they may have attached to a multiplexer in it.
    fn judge(&mut self, name: &str, now: UnixTime, has_had_prompt: &dyn Fn(u64) -> bool) -> Keys {
        let is_in_doubt = match self.keys {
            Some(Keys::Window(holder) | Keys::Remote(holder)) => {
                !holder.is_person(self.device, has_had_prompt)
            }
            _ => false,
        };
        if is_in_doubt && (now - self.judged_at).abs() >= MINUTE {
            self.keys = None;
        }
        *self.keys.get_or_insert_with(|| {
            self.judged_at = now;
            keys_of(name, &processes::read(Owner::Anyone).unwrap_or_default())
        })
    }
}

impl Holder {
    fn is_person(self, device: u64, has_had_prompt: &dyn Fn(u64) -> bool) -> bool {
        match self {
            Self::Client => true,
            Self::Session(session) => has_had_prompt(key(device, session)),
        }
    }
}

/// Says whether the person has any terminal on this machine.
pub fn has_terminal() -> bool {
    // The consoles that nobody has logged in to are root's.
    let is_root = rustix::process::getuid().is_root();
    own_terminals().keys().any(|name| !is_root || !is_console(name))
}

/// Names the terminal on standard input, for as long as this session has it.
pub fn own_terminal_key() -> Option<u64> {
    if !stdin().is_terminal() {
        return None;
    }
    let device = rustix::fs::fstat(stdin()).ok()?.st_rdev;
    let session = rustix::process::getsid(None).ok()?.as_raw_pid();
    Some(key(device as _, session as u32))
}

fn key(device: u64, session: u32) -> u64 {
    hash(&[&machine::key().to_le_bytes(), &device.to_le_bytes(), &session.to_le_bytes()])
}

fn own_terminals() -> BTreeMap<String, Terminal> {
    let user = rustix::process::getuid().as_raw();
    let paths = ["/dev/pts", "/dev"].map(Path::new).into_iter().flat_map(files::paths_in);
    paths.filter_map(|path| terminal_at(&path, user)).collect()
}

/// Reads a terminal's name and times. Returns `None` if the path is not one of this user's terminals.
fn terminal_at(path: &Path, user: u32) -> Option<(String, Terminal)> {
    let name = path.to_str()?.strip_prefix("/dev/")?;
    let number = ["pts/", "ttys", "tty"].iter().find_map(|kind| name.strip_prefix(kind))?;
    number.parse::<u32>().ok()?;
    let device = path.symlink_metadata().ok().filter(|device| device.uid() == user)?;
    // On macOS all output moves a terminal's change time, but each new one has a new inode.
    let made = if cfg!(target_os = "macos") { 0 } else { device.ctime() };
    let terminal = Terminal {
        device: device.rdev(),
        inode: device.ino(),
        made,
        read: device.atime(),
        keys: None,
        judged_at: 0,
    };
    Some((name.to_owned(), terminal))
}

/// Says where a terminal's keys come from, by the program that started its first process.
fn keys_of(name: &str, table: &[Process]) -> Keys {
    let attached: Vec<_> =
        table.iter().filter(|process| process.terminal.as_deref() == Some(name)).collect();
    let oldest = attached.iter().min_by_key(|process| (-process.uptime, process.pid));
    let host = oldest.and_then(|first| table.iter().find(|process| process.pid == first.parent));
    let holder = if attached.iter().any(|process| is_among(process, &MULTIPLEXERS)) {
        Holder::Client
    } else {
        Holder::Session(oldest.map_or(0, |leader| leader.pid))
    };
    if host.is_some_and(|host| is_among(host, &MULTIPLEXERS)) {
        Keys::Pane
    } else if is_console(name) {
        Keys::Console
    } else if host.is_some_and(|host| is_among(host, &REMOTE_LOGINS)) {
        Keys::Remote(holder)
    } else {
        Keys::Window(holder)
    }
}

fn is_console(name: &str) -> bool {
    name.starts_with("tty") && !name.starts_with("ttys")
}

fn is_among(process: &Process, programs: &[&str]) -> bool {
    let program = process.words.first().and_then(|path| path.rsplit('/').next());
    let program = program.unwrap_or_default().to_lowercase();
    programs.iter().any(|name| program.starts_with(name))
}

#[cfg(test)]
mod tests;
