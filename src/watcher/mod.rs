//! The background process that reports input and calls.

pub mod autostart;
mod calls;
mod input;
mod status;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use self::calls::CallPoller;
use self::input::InputPoller;
pub use self::status::{PresenceStatus, describe_calls};
use crate::fatigue::SLEEP;
use crate::os::World;
use crate::settings::{self, Presence, Settings};
use crate::store::{Store, WatcherLock};
use crate::time::UnixTime;

/// How often it checks that it still has its lock.
const TICK: Duration = Duration::from_millis(500);
const TICKS_A_ROUND: usize = 20;

pub struct Watcher {
    lock: WatcherLock,
    info: WatcherInfo,
    binary: PathBuf,
    binary_inode: Option<u64>,
    input: InputPoller,
    calls: CallPoller,
    last_event: UnixTime,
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
    counts_calls: bool,
    /// It has left because nobody was there.
    gave_up: bool,
}

impl Watcher {
    pub fn begin(world: &World, settings: &Settings) -> Result<Self> {
        ensure!(!world.clock_is_fake, "nothing is watched under CANARY_NOW; unset it");
        ensure!(!settings.disabled, "nothing is watched while CANARY_DISABLED is on");
        let (store, binary) = (Store::open(world, settings), world.executable()?);
        let mut input = InputPoller::default();
        autostart::leave_word(world, &store);
        input.ask_the_desktops(&store);
        let follows_the_setting = settings.presence == Some(Presence::Watch);
        let info = WatcherInfo {
            pid: std::process::id(),
            desktops: input.desktops(),
            follows_the_setting,
            counts_calls: settings.counts_calls,
            gave_up: false,
        };
        let lock = store.lock_for_a_watcher(&info)?;
        Ok(Self {
            lock: lock.context("a watcher is running already; `canary watch --stop` ends it")?,
            info,
            binary_inode: inode_of(&binary),
            binary,
            input,
            calls: CallPoller::default(),
            last_event: world.now.unix,
        })
    }

    pub fn describe(&self) -> String {
        self.info.describe()
    }

    /// Returns why it has left. `after_a_round` is given each round's settings and store.
    pub fn run(mut self, after_a_round: fn(&World, &Settings, &Store)) -> &'static str {
        loop {
            // The clock, the zone and the config file may all have changed since the last round.
            let world = World::observe();
            let settings = settings::load(&world);
            if let Some(reason) = self.reason_to_leave(&settings) {
                return reason;
            }
            let store = Store::open(&world, &settings);
            self.report(&world, &settings, &store);
            after_a_round(&world, &settings, &store);
            // A machine that is renamed, as a Mac is by some networks, gets a new watcher.
            let is_wanted = !self.info.gave_up && self.lock.path == store.watcher_file();
            for _ in 0..TICKS_A_ROUND {
                if !is_wanted || !self.lock.is_still_held() {
                    return if self.info.gave_up {
                        "there has been no input for three hours"
                    } else {
                        "it was stopped"
                    };
                }
                std::thread::sleep(TICK);
            }
            self.input.ask_the_desktops(&store);
        }
    }

    fn reason_to_leave(&self, settings: &Settings) -> Option<&'static str> {
        let is_switched_off =
            self.info.follows_the_setting && settings.presence != Some(Presence::Watch);
        if inode_of(&self.binary) != self.binary_inode {
            Some("its binary was replaced or removed")
        } else if settings.disabled || is_switched_off {
            Some("the settings no longer ask for it")
        } else {
            None
        }
    }

    fn report(&mut self, world: &World, settings: &Settings, store: &Store) {
        let now = world.now.unix;
        let mut events = self.input.events(world, store);
        events.extend(settings.counts_calls.then(|| self.calls.event(world, store)).flatten());
        // Under a clock that has been put back, the wait starts over.
        self.last_event = if events.is_empty() { self.last_event.min(now) } else { now };
        // Doctor tells of a state folder that takes no writes.
        if self.lock.is_still_held() {
            let _ = store.record(events);
        }
        let gave_up = self.info.follows_the_setting && now - self.last_event >= SLEEP;
        let info = WatcherInfo {
            desktops: self.input.desktops(),
            counts_calls: settings.counts_calls,
            gave_up,
            ..self.info.clone()
        };
        if info != self.info || !self.lock.is_locked {
            let _ = self.lock.write(&info);
        }
        self.info = info;
    }
}

fn inode_of(binary: &Path) -> Option<u64> {
    binary.metadata().ok().map(|file| file.ino())
}
