//! The background process that reports input and calls, and syncs.

pub mod autostart;
mod calls;
pub mod files;
mod input;
pub mod lock;
pub mod microphone;
mod peers;
pub mod presence;
mod status;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use self::calls::CallPoller;
use self::input::InputPoller;
use self::lock::WatcherLock;
use self::peers::PeerThreads;
pub use self::status::{PresenceStatus, describe_calls};
use crate::hours::SLEEP;
use crate::journal::Journal;
use crate::os::World;
use crate::settings::{self, Presence, Settings};
use crate::time::UnixTime;

/// How often it checks that it still has its lock.
const TICK: Duration = Duration::from_millis(500);
const TICKS_A_ROUND: usize = 20;
const NOBODY_THERE: &str = "nobody has been there for three hours";

pub struct Watcher {
    lock: WatcherLock,
    info: WatcherInfo,
    binary: PathBuf,
    binary_inode: Option<u64>,
    input: InputPoller,
    calls: CallPoller,
    peers: PeerThreads,
    /// When the person was last seen, or else when it began.
    last_seen: UnixTime,
}

/// What a watcher says of itself, in its lock file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct WatcherInfo {
    pid: u32,
    /// The key of each desktop that it asks, with the backend that answers, if any does.
    desktops: Vec<(u64, Option<String>)>,
    /// It stays only for as long as the setting asks for it. One started by hand need not.
    follows_the_setting: bool,
    /// It runs for the peers alone, and senses nothing.
    only_syncs: bool,
    counts_calls: bool,
    /// The socket of the ssh agent that it began with.
    ssh_agent: Option<String>,
    /// It has left because nobody was there.
    gave_up: bool,
}

impl Watcher {
    pub fn begin(world: &World, settings: &Settings) -> Result<Self> {
        ensure!(!world.clock_is_fake, "nothing is watched under CANARY_NOW; unset it");
        ensure!(!settings.disabled, "nothing is watched while CANARY_DISABLED is on");
        let journal = Journal::open(world, settings);
        let binary = world.executable()?;
        let mut input = InputPoller::default();
        let follows_the_setting = is_wanted(settings);
        let mut info =
            WatcherInfo { pid: std::process::id(), follows_the_setting, ..WatcherInfo::default() };
        info.ssh_agent = ssh_agent(world);
        info.follow(settings);
        if !info.only_syncs {
            autostart::leave_word(world, &journal);
            input.ask_desktops(&journal);
            info.desktops = input.desktops();
        }
        let lock = lock::take(journal.state, &info)?;
        Ok(Self {
            lock: lock.context("a watcher is running already; `canary watch --stop` ends it")?,
            info,
            binary_inode: inode_of(&binary),
            binary,
            input,
            calls: CallPoller::default(),
            peers: PeerThreads::default(),
            last_seen: world.now.unix,
        })
    }

    pub fn describe(&self) -> String {
        self.info.describe()
    }

    /// Watches until it has to leave, and returns why.
    ///
    /// `after_round` is given each round's settings and journal.
    pub fn run(mut self, after_round: fn(&World, &Settings, &Journal)) -> &'static str {
        loop {
            // The clock, the zone and the config file may all have changed since the last round.
            let world = World::observe();
            let settings = settings::load(&world);
            if let Some(reason) = self.reason_to_leave(&settings) {
                return reason;
            }
            let journal = Journal::open(&world, &settings);
            self.report(&world, &settings, &journal);
            after_round(&world, &settings, &journal);
            // A Mac takes its name from the network, and the watcher's files go by that name.
            if self.lock.path != lock::watcher_file(journal.state) {
                autostart::without_prompt(&world, &settings, &journal, true);
                return "the machine was renamed";
            }
            for _ in 0..TICKS_A_ROUND {
                if let Some(reason) = self.reason_to_leave_between_rounds() {
                    return reason;
                }
                std::thread::sleep(TICK);
            }
            if !self.info.only_syncs {
                self.input.ask_desktops(&journal);
            }
        }
    }

    fn reason_to_leave(&self, settings: &Settings) -> Option<&'static str> {
        let is_switched_off = self.info.follows_the_setting && !is_wanted(settings);
        if inode_of(&self.binary) != self.binary_inode {
            Some("its binary was replaced or removed")
        } else if settings.disabled || is_switched_off {
            Some("the settings no longer ask for it")
        } else {
            None
        }
    }

    fn reason_to_leave_between_rounds(&self) -> Option<&'static str> {
        if self.info.gave_up {
            Some(NOBODY_THERE)
        } else if !self.lock.is_still_held() {
            Some("it was stopped")
        } else {
            None
        }
    }

    fn report(&mut self, world: &World, settings: &Settings, journal: &Journal) {
        let mut info = self.info.clone();
        info.follow(settings);
        self.peers.follow(settings);
        if info.only_syncs {
            self.input = InputPoller::default();
        }
        if !info.only_syncs && self.lock.is_still_held() {
            let mut events = self.input.events(world, journal);
            if info.counts_calls
                && let Some(call) = self.calls.event(world, journal)
            {
                events.push(call);
            }
            // Doctor tells of a state folder that takes no writes.
            let _ = journal.record(events);
        }
        let now = world.now.unix;
        let seen = journal.load_for_hook().last_seen();
        // Under a clock that has been put back, the wait starts over.
        self.last_seen = self.last_seen.max(seen.unwrap_or(0)).min(now);
        info.gave_up = info.follows_the_setting && now - self.last_seen >= SLEEP;
        info.desktops = self.input.desktops();
        if info != self.info || !self.lock.is_locked {
            let _ = self.lock.write(&info);
        }
        self.info = info;
    }
}

impl WatcherInfo {
    fn follow(&mut self, settings: &Settings) {
        self.only_syncs = self.follows_the_setting && settings.presence != Some(Presence::Watch);
        self.counts_calls = settings.counts_calls && !self.only_syncs;
    }
}

fn is_wanted(settings: &Settings) -> bool {
    settings.presence == Some(Presence::Watch) || !settings.peers.is_empty()
}

/// Gives the socket of the environment's ssh agent. Returns `None` if that agent has gone.
fn ssh_agent(world: &World) -> Option<String> {
    let socket = world.non_empty("SSH_AUTH_SOCK")?.to_str()?;
    Path::new(socket).exists().then(|| socket.into())
}

fn inode_of(binary: &Path) -> Option<u64> {
    binary.metadata().ok().map(|file| file.ino())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Paths;

    #[test]
    fn it_leaves_after_three_hours_with_nobody_there_or_when_it_is_asked_to() {
        let (world, home) = (World::observe(), tempfile::tempdir().unwrap());
        let [folder, history, chrono] =
            ["state", "history", "chrono"].map(|name| home.path().join(name));
        let mut settings = settings::load(&world);
        settings.paths = Paths { folder, history, chrono };
        settings.disabled = false;
        // One that only syncs senses nothing, so nobody at this machine can disturb the test.
        settings.presence = Some(Presence::Off);
        settings.peers = vec!["via:false".into()];
        let mut watcher = Watcher::begin(&world, &settings).unwrap();
        settings.peers.clear();
        let journal = Journal::open(&world, &settings);

        let mut reason_after = |idle_seconds| {
            watcher.last_seen = world.now.unix - idle_seconds;
            watcher.report(&world, &settings, &journal);
            watcher.reason_to_leave_between_rounds()
        };
        assert_eq!(reason_after(SLEEP), Some(NOBODY_THERE));
        assert_eq!(reason_after(SLEEP - 1), None);
        lock::ask_watcher_to_leave(journal.state);
        assert_eq!(watcher.reason_to_leave_between_rounds(), Some("it was stopped"));
    }
}
