//! What the bird can see of the person from here, in words.

mod windows;

use std::collections::BTreeSet;

use super::exports;
use super::files::DESKTOPS;
use super::lock::{self, WatcherInfo};
use super::microphone;
use super::presence::{Connection, Desktop};
use super::wishes::Wishes;
use crate::os::World;
use crate::settings::{NAMING_HOURS, Settings};

const SWITCH_ON: &str = "run `canary config presence watch`";
const START: &str = "run `canary prompt` here";
const BLIND: &str = "work in other windows looks like rest";
const ALL_ALIKE: &str = "an editor and a game both count as a browser does";
const WITHOUT_DESKTOP: &str = "an editor's plugin, `canary here` or `canary worked` can tell it";
const WITHOUT_CALLS: &str = "on Linux, have `pactl` and a running PulseAudio or PipeWire; `canary worked` adds a call by hand";

/// What can be seen of one thing.
pub struct Sight {
    pub seen: String,
    /// How to let it see more.
    pub remedy: Option<String>,
    /// The settings ask for this, and it is not happening.
    pub is_fault: bool,
}

impl Sight {
    fn plain(seen: impl Into<String>) -> Self {
        Self { seen: seen.into(), remedy: None, is_fault: false }
    }

    fn limited(seen: String, remedy: impl Into<String>) -> Self {
        Self { seen, remedy: Some(remedy.into()), is_fault: false }
    }

    fn fault(seen: String, remedy: &str) -> Self {
        Self { is_fault: true, ..Self::limited(seen, remedy) }
    }
}

/// Says what can be seen of input, of programs and of calls.
pub fn sights() -> [Sight; 3] {
    let (world, settings) = exports::observe();
    [sight_of_input, sight_of_programs, sight_of_calls].map(|sight| sight(&world, &settings))
}

fn sight_of_input(world: &World, settings: &Settings) -> Sight {
    let desktop = Desktop::of(world);
    match sensing_watcher(settings) {
        Some(info) if info.sees(&desktop) => Sight::plain(info.describe()),
        _ if world.clock_is_fake => Sight::plain("nothing is asked or started under a fake clock"),
        Some(info) if desktop.is_windows() => windows::sight_of_unseen(&info, settings),
        Some(info) => sight_of_unseen(&desktop, &info, settings),
        None if Wishes::of(settings).senses => {
            Sight::fault(format!("no watcher is running, so calls are missed and {BLIND}"), START)
        }
        None if settings.sensing.wants_watcher => {
            Sight::limited(format!("canary has been taken out, so {BLIND}"), "run `canary setup`")
        }
        None => Sight::limited(format!("CANARY_PRESENCE is off, so {BLIND}"), SWITCH_ON),
    }
}

/// Asks a desktop that the watcher does not see, to find out why.
fn sight_of_unseen(desktop: &Desktop, info: &WatcherInfo, settings: &Settings) -> Sight {
    let watcher = info.describe();
    let is_about_to_be_asked = DESKTOPS.with_key(settings.state_folder(), desktop.key()).exists()
        && info.desktops.iter().all(|(key, _)| *key != desktop.key());
    match Connection::to(desktop.backends.clone()).ask_idle() {
        Ok(_) if is_about_to_be_asked => {
            Sight::plain(format!("{watcher}; it is about to ask this desktop"))
        }
        Ok(_) => {
            Sight::fault(format!("{watcher}; it does not see this desktop, so {BLIND}"), START)
        }
        Err(cause) => {
            let sight =
                Sight::limited(format!("{watcher}; {cause:#}, so {BLIND}"), WITHOUT_DESKTOP);
            Sight { is_fault: desktop.is_real(), ..sight }
        }
    }
}

fn sight_of_programs(world: &World, settings: &Settings) -> Sight {
    let desktop = Desktop::of(world);
    if !is_sensing(world, settings) {
        return Sight::plain("the program in front cannot be seen without the watcher");
    }
    if !desktop.is_real() {
        return Sight::plain("this shell has no desktop to ask for the program in front");
    }
    let other_ways = format!("name your hours, as in `{NAMING_HOURS}`, and use an editor plugin");
    if desktop.is_wayland() {
        let seen = format!("Wayland does not say which program is in front, so {ALL_ALIKE}");
        return Sight::limited(seen, other_ways);
    }
    if Wishes::of(settings).classes.is_none() {
        let seen = format!("CANARY_PROGRAMS is off, so {ALL_ALIKE}");
        return Sight::limited(seen, "run `canary config programs on`");
    }
    if desktop.is_windows() {
        return windows::sight_of_programs(settings);
    }
    let mut connection = Connection::to(desktop.backends);
    match connection.ask_idle().and_then(|_| connection.ask_front()) {
        Ok(_) => Sight::plain(
            "the program in front can be seen; `canary watch --programs` shows what each is taken for",
        ),
        Err(cause) => Sight::limited(
            format!("the program in front cannot be seen, so {ALL_ALIKE}: {cause:#}"),
            other_ways,
        ),
    }
}

fn sight_of_calls(world: &World, settings: &Settings) -> Sight {
    if !Wishes::of(settings).counts_calls {
        return Sight::plain("calls are not counted, since CANARY_CALLS is off");
    }
    if !is_sensing(world, settings) {
        return Sight::plain("calls cannot be seen without the watcher");
    }
    if Desktop::of(world).is_windows() {
        return windows::sight_of_calls(settings);
    }
    match microphone::recorders(world, false) {
        Ok(names) if names.is_empty() => {
            Sight::plain("calls can be seen, and no microphone is in use now")
        }
        Ok(_) => Sight::plain("calls can be seen, and a microphone is in use now"),
        Err(cause) => Sight::limited(format!("calls cannot be seen: {cause:#}"), WITHOUT_CALLS),
    }
}

/// Says whether a watcher senses, or the next hook will start one that does.
fn is_sensing(world: &World, settings: &Settings) -> bool {
    !world.clock_is_fake && (Wishes::of(settings).senses || sensing_watcher(settings).is_some())
}

/// Reads what the running watcher says of itself. Returns `None` if there is none, or it only syncs.
fn sensing_watcher(settings: &Settings) -> Option<WatcherInfo> {
    if !lock::is_watched(settings.state_folder()) {
        return None;
    }
    let info = lock::watcher_info(settings.state_folder());
    if info.only_syncs { None } else { Some(info) }
}

impl WatcherInfo {
    /// Says whether this desktop answers the watcher. From a login with none, any desktop will do.
    fn sees(&self, desktop: &Desktop) -> bool {
        let mut answering = self.desktops.iter().filter(|(_, backend)| backend.is_some());
        answering.any(|(key, _)| *key == desktop.key() || !desktop.is_real())
    }

    pub(super) fn describe(&self) -> String {
        let backends: BTreeSet<_> =
            self.desktops.iter().filter_map(|(_, name)| name.as_deref()).collect();
        let seen = if self.only_syncs {
            "nothing, and only syncs".into()
        } else if backends.is_empty() {
            "typing in terminals, and no desktop".into()
        } else {
            let names = Vec::from_iter(backends).join(" and ");
            format!("input on the desktop, through {names}, and typing in terminals")
        };
        format!("the watcher (pid {}) sees {seen}", self.pid)
    }
}
