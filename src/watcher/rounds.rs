//! The watcher's loop, which only asks, records and sleeps. `step` makes the decisions.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::files::{DESKTOPS, RECORDINGS};
use super::lock::{self, WatcherInfo, WatcherLock};
use super::peers::PeerThreads;
use super::presence::{self, Desktop};
use super::sensors::Sensors;
use super::step::{Binary, Leaving, Origin, ROUND, Sensed, Watch};
use super::wishes::Wishes;
use super::{autostart, exports};
use crate::disabled;
use crate::journal::Journal;
use crate::os::{Clocks, World, machine};
use crate::settings::{self, Settings};

/// How often in a second it checks that it still has its lock.
const TICKS_A_SECOND: u32 = 2;

pub struct Watcher {
    watch: Watch,
    origin: Origin,
    lock: WatcherLock,
    info: WatcherInfo,
    /// The path that it was started by, and the inode that this led to.
    binary: PathBuf,
    binary_inode: Option<u64>,
    sensors: Sensors,
    peers: PeerThreads,
}

impl Watcher {
    /// Takes the lock. Returns `None` if a watcher is running already, which then learns of this desktop.
    pub fn begin(world: &World, settings: &Settings) -> Result<Option<Self>> {
        ensure!(!world.clock_is_fake, "nothing is watched under CANARY_NOW; unset it");
        ensure!(!settings.disabled, "nothing is watched while CANARY_DISABLED is on");
        let state = settings.state_folder();
        let wishes = Wishes::of(settings);
        let origin = origin(world, &wishes);
        let only_syncs = !wishes.senses && origin != Origin::Hand;
        let mut info = WatcherInfo { pid: std::process::id(), only_syncs, ..Default::default() };
        let mut sensors = Sensors::default();
        if !only_syncs {
            autostart::leave_word_of_terminal(state);
            // Unlike a hook, a login has one chance, and so waits for the state folder's lock.
            let desktop = Desktop::of(world);
            if !desktop.backends.is_empty() {
                DESKTOPS.with_key(state, desktop.key()).save(&desktop)?;
            }
            sensors.desktops.ask_idle(state, wishes.asks_windows);
            info.desktops = sensors.desktops.backends();
        }
        let Some(lock) = lock::take(state, &info)? else { return Ok(None) };
        let recordings = RECORDINGS.with_key(state, machine::key()).read().unwrap_or_default();
        let binary = world.invoked_path()?;
        Ok(Some(Self {
            watch: Watch::begin(origin, world.now.unix, recordings),
            origin,
            lock,
            info,
            binary_inode: inode_of(&binary),
            binary,
            sensors,
            peers: PeerThreads::default(),
        }))
    }

    pub fn describe(&self) -> String {
        self.info.describe()
    }

    /// Watches until it has to leave, and returns why.
    ///
    /// `after_round` is given each round's settings and journal.
    pub fn run(mut self, after_round: fn(&World, &Settings, &Journal)) -> Leaving {
        loop {
            // The clock, the zone and the config file may all have changed since the last round.
            let (world, settings) = exports::observe();
            let journal = Journal::open(&world, &settings);
            if let Some(leaving) = self.play_round(&world, &settings, &journal) {
                self.leave(leaving, &world, &settings);
                return leaving;
            }
            after_round(&world, &settings, &journal);
            for _ in 0..ROUND as u32 * TICKS_A_SECOND {
                std::thread::sleep(Duration::from_secs(1) / TICKS_A_SECOND);
                if !self.lock.is_still_held() {
                    return Leaving::Stopped;
                }
            }
        }
    }

    /// Asks and records once, and gives the reason to leave if there is one.
    fn play_round(
        &mut self,
        world: &World,
        settings: &Settings,
        journal: &Journal,
    ) -> Option<Leaving> {
        let wishes = Wishes::of(settings);
        let is_by_hand = self.origin == Origin::Hand;
        // A sync has to know since when the bird is disabled, and may come before any hook notes it.
        if settings.disabled
            && settings::load_from_files(world).disabled
            && self.lock.is_still_held()
        {
            disabled::note_disabled(journal.state, None, world.now.unix);
        }
        if settings.disabled || !(is_by_hand || wishes.want_watcher()) {
            return Some(Leaving::SwitchedOff);
        }
        self.peers.follow(settings);

        let only_syncs = !wishes.senses && !is_by_hand;
        let sensed = if only_syncs {
            self.sensors = Sensors::default();
            Sensed { clocks: Clocks::now(), ..Sensed::default() }
        } else {
            self.sensors.ask(journal, &wishes, &self.watch)
        };
        let sensed = Sensed {
            has_terminal: presence::has_terminal(),
            last_seen: journal.load_for_hook().last_seen(),
            binary: self.binary(),
            ..sensed
        };
        let recordings_before = self.watch.recordings();
        let decision = self.watch.step(&sensed, &world.zone);

        // An uninstall that came during the asking must not find the state folder made again.
        if self.lock.is_still_held() {
            // Doctor tells of a state folder that takes no writes.
            let _ = journal.record(decision.events);
            let recordings = self.watch.recordings();
            if recordings != recordings_before {
                RECORDINGS.with_key(journal.state, machine::key()).try_save(&recordings);
            }
        }
        self.tell(WatcherInfo {
            desktops: self.sensors.desktops.backends(),
            only_syncs,
            gave_up: decision.leaving.is_some_and(Leaving::is_for_want_of_person),
            ..self.info
        });
        decision.leaving
    }

    fn binary(&self) -> Binary {
        match inode_of(&self.binary) {
            None => Binary::Missing,
            inode if inode == self.binary_inode => Binary::Same,
            Some(_) => Binary::Replaced,
        }
    }

    fn tell(&mut self, info: WatcherInfo) {
        if info != self.info || !self.lock.is_locked {
            let _ = self.lock.write(&info);
        }
        self.info = info;
    }

    /// Lets go of the lock, and after an upgrade starts the new binary.
    fn leave(self, leaving: Leaving, world: &World, settings: &Settings) {
        if leaving == Leaving::Upgraded && self.lock.is_still_held() {
            self.lock.give_up();
            let _ = autostart::spawn(&self.binary, world, settings);
        }
    }
}

fn origin(world: &World, wishes: &Wishes) -> Origin {
    if !wishes.want_watcher() {
        Origin::Hand
    } else if world.non_empty("SSH_CONNECTION").is_some() {
        Origin::Ssh
    } else {
        Origin::Local
    }
}

fn inode_of(binary: &Path) -> Option<u64> {
    binary.metadata().ok().map(|file| file.ino())
}
