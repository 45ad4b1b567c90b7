//! Typing into terminals. A terminal's access time moves when a program reads input from it.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::os::files;
use crate::os::processes::{self, Process, Whose};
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
    /// The desktop, which would have seen them too, if they are a person's.
    Window,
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
    made: UnixTime,
    read: UnixTime,
    /// Finding out takes the whole process table, so it waits for the first input.
    keys: Option<Keys>,
}

impl Terminals {
    /// The latest typing since the last look. `on_the_desktop` is its last input, if it can tell.
    pub fn typing(&mut self, now: UnixTime, on_the_desktop: Option<UnixTime>) -> Option<UnixTime> {
        self.look_at(own_terminals(), now, on_the_desktop)
    }

    fn look_at(
        &mut self,
        mut terminals: BTreeMap<String, Terminal>,
        now: UnixTime,
        on_the_desktop: Option<UnixTime>,
    ) -> Option<UnixTime> {
        let mut latest = None;
        for (name, terminal) in &mut terminals {
            let known = self.0.get(name).filter(|it| it.made == terminal.made);
            terminal.keys = known.and_then(|it| it.keys);
            let has_moved =
                known.map_or(terminal.read > terminal.made, |it| it.read != terminal.read);
            if !has_moved || !(0..=FRESH_FOR).contains(&(now - terminal.read)) {
                continue;
            }
            let find_out = || keys_of(name, &processes::read(Whose::Anybodys).unwrap_or_default());
            let is_a_persons = match terminal.keys.get_or_insert_with(find_out) {
                Keys::Window => on_the_desktop.is_none_or(|input| input >= terminal.read - SLACK),
                Keys::Elsewhere => true,
                Keys::Pane => false,
            };
            latest = latest.max(is_a_persons.then_some(terminal.read));
        }
        self.0 = terminals;
        latest
    }
}

fn own_terminals() -> BTreeMap<String, Terminal> {
    let user = rustix::process::getuid().as_raw();
    let terminal = |path: PathBuf| {
        let name = path.to_str()?.strip_prefix("/dev/")?.to_owned();
        let number = ["pts/", "ttys", "tty"].iter().find_map(|kind| name.strip_prefix(kind))?;
        number.parse::<u32>().ok()?;
        let device = path.symlink_metadata().ok().filter(|it| it.uid() == user)?;
        // On macOS all output moves a terminal's change time.
        let made = if cfg!(target_os = "macos") { 0 } else { device.ctime() };
        Some((name, Terminal { made, read: device.atime(), keys: None }))
    };
    let paths = ["/dev/pts", "/dev"].map(Path::new).into_iter().flat_map(files::paths_in);
    paths.filter_map(terminal).collect()
}

/// Goes by the program that started the terminal's first process.
fn keys_of(name: &str, table: &[Process]) -> Keys {
    let is_on_it = |process: &&Process| process.terminal.as_deref() == Some(name);
    let parent = |child: &Process| table.iter().find(|it| it.pid == child.parent);
    let hosts = table.iter().filter(is_on_it).filter_map(parent).filter(|it| !is_on_it(it));
    let hosts: Vec<String> = hosts
        .filter_map(|host| Some(host.words.first()?.rsplit('/').next()?.to_lowercase()))
        .collect();
    let is_among =
        |known: &[&str]| hosts.iter().any(|host| known.iter().any(|it| host.starts_with(it)));
    let is_a_console = name.starts_with("tty") && !name.starts_with("ttys");
    if is_among(&MULTIPLEXERS) {
        Keys::Pane
    } else if is_among(&REMOTE_LOGINS) || is_a_console {
        Keys::Elsewhere
    } else {
        Keys::Window
    }
}

#[cfg(test)]
mod tests;
