//! Gives the watcher the settings that the person's shells export.
//!
//! A watcher from a login or an agent has none of them. So each prompt writes down its own, and
//! those of the latest prompt hold.

use std::collections::BTreeMap;

use super::files::{EXPORTS, OLD_REFUSALS};
use crate::os::{World, machine};
use crate::settings::{self, Name, Settings};
use crate::state::{Slot, StateFolder};

/// The value of each variable.
pub type Exports = BTreeMap<String, String>;

/// Reads the world and the settings as the watcher has them. This process's own variables come first.
pub fn observe() -> (World, Settings) {
    let world = World::observe();
    let settings = settings::load(&world);
    let exports = read(settings.state_folder());
    if exports.is_empty() {
        return (world, settings);
    }
    let world = world.with_fallbacks(exports);
    let settings = settings::load(&world);
    (world, settings)
}

/// Writes down this shell's exports, unless they could be of use to no watcher.
pub fn note(world: &World, settings: &Settings) {
    let state = settings.state_folder();
    let noted = read(state);
    let is_of_use = settings.sensing.wants_watcher
        || !settings.peers.is_empty()
        || world.variable(Name::Presence.variable()).is_some();
    if !is_of_use && noted.is_empty() {
        return;
    }
    let own = Name::ALL.iter().filter(|&&name| is_passed_on(name)).filter_map(|name| {
        Some((name.variable().into(), world.variable(name.variable())?.to_str()?.into()))
    });
    let own: Exports = own.collect();
    if own != noted {
        file(state).try_save(&own);
    }
}

/// Drops a shell's value for a setting that the person has just changed in the config file.
pub fn withdraw(state: StateFolder, name: Name) {
    let mut exports = read(state);
    if exports.remove(name.variable()).is_some() {
        file(state).try_save(&exports);
    }
}

pub fn read(state: StateFolder) -> Exports {
    if let Some(exports) = file(state).read() {
        return exports;
    }
    if OLD_REFUSALS.named(state, "watcher").exists() {
        return [(Name::Presence.variable().into(), "off".into())].into();
    }
    Exports::new()
}

/// An exported `CANARY_DISABLED` is for that shell alone.
fn is_passed_on(name: Name) -> bool {
    name != Name::Disabled && !name.is_environment_only()
}

fn file(state: StateFolder) -> Slot<Exports> {
    EXPORTS.with_key(state, machine::key())
}
