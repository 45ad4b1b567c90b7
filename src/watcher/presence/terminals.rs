//! Typing into terminals. A terminal's access time moves when a program reads input from it.

use std::collections::BTreeMap;
use std::io::{IsTerminal, stdin};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::hash::hash;
use crate::os::processes::{self, Owner, Process};
use crate::os::{files, machine_key};
use crate::time::{Seconds, UnixTime};

const MULTIPLEXERS: [&str; 3] = ["tmux", "screen", "zellij"];
const REMOTE_LOGINS: [&str; 4] = ["sshd", "mosh-server", "dropbear", "tailscaled"];
/// An access time that is older was left before the last look, or by another clock.
const FRESH_FOR: Seconds = 30;
/// How far a desktop's time for a key may fall short of the terminal's.
const SLACK: Seconds = 10;

/// Where a terminal's keys come from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Keys {
    /// A window or a program, with the session that it began. A test suite opens terminals too, so
    /// this one is the person's only if the bird's prompt has run in that session.
    Window(u32),
    /// A window that shows a multiplexer, whose prompts run in other terminals.
    Client,
    /// Another machine, or the console.
    Elsewhere,
    /// A multiplexer. A person's keys also pass through its client's terminal, and a script's do not.
    Pane,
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
            terminal.keys = known.and_then(|known| known.keys);
            let has_moved = match known {
                Some(known) => known.read != terminal.read,
                None => terminal.read > terminal.made,
            };
            if !has_moved || !(0..=FRESH_FOR).contains(&(now - terminal.read)) {
                continue;
            }
            let keys = *terminal.keys.get_or_insert_with(|| {
                keys_of(name, &processes::read(Owner::Anyone).unwrap_or_default())
            });
            let desktop_agrees = desktop_input.is_none_or(|input| input >= terminal.read - SLACK);
            let is_person_typing = match keys {
                Keys::Window(session) => {
                    desktop_agrees && has_had_prompt(key(terminal.device, session))
                }
                Keys::Client => desktop_agrees,
                Keys::Elsewhere => true,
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
    hash(&[&machine_key().to_le_bytes(), &device.to_le_bytes(), &session.to_le_bytes()])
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
    };
    Some((name.to_owned(), terminal))
}

/// Says where a terminal's keys come from, by the program that started its first process.
fn keys_of(name: &str, table: &[Process]) -> Keys {
    let attached: Vec<_> =
        table.iter().filter(|process| process.terminal.as_deref() == Some(name)).collect();
    let oldest = attached.iter().min_by_key(|process| (-process.uptime, process.pid));
    let host = oldest.and_then(|first| table.iter().find(|process| process.pid == first.parent));
    let is_console = name.starts_with("tty") && !name.starts_with("ttys");
    if host.is_some_and(|host| is_among(host, &MULTIPLEXERS)) {
        Keys::Pane
    } else if is_console || host.is_some_and(|host| is_among(host, &REMOTE_LOGINS)) {
        Keys::Elsewhere
    } else if attached.iter().any(|process| is_among(process, &MULTIPLEXERS)) {
        Keys::Client
    } else {
        Keys::Window(oldest.map_or(0, |leader| leader.pid))
    }
}

fn is_among(process: &Process, programs: &[&str]) -> bool {
    let program = process.words.first().and_then(|path| path.rsplit('/').next());
    let program = program.unwrap_or_default().to_lowercase();
    programs.iter().any(|name| program.starts_with(name))
}

#[cfg(test)]
mod tests;
