//! What the person wants of the watcher: their settings, less what a shell has refused.
//!
//! A watcher from a login or an agent never sees a shell's exports. So a prompt writes down each
//! refusal that it finds exported, and that holds until a prompt asks for the thing again.

use super::files::{REFUSALS, WINDOWS_REFUSALS};
use super::programs::Classes;
use crate::os::{World, machine};
use crate::settings::{Name, Settings};
use crate::state::Slot;

pub struct Wishes {
    pub senses: bool,
    pub counts_calls: bool,
    /// This is `None` if programs' names are not to be asked for.
    pub classes: Option<Classes>,
    /// The person allows PowerShell, and Windows has not refused it.
    pub asks_windows: bool,
    syncs: bool,
}

/// A setting that a shell can refuse.
struct Switch<'a> {
    name: Name,
    is_on: bool,
    refusal: Slot<'a, ()>,
}

impl Wishes {
    pub fn of(settings: &Settings) -> Self {
        let [senses, counts_calls, asks_programs, allows_windows] =
            switches(settings).map(|switch| switch.is_on && !switch.refusal.exists());
        let classes = if asks_programs { Some(classes(settings)) } else { None };
        let asks_windows = allows_windows && !windows_refusal(settings).exists();
        Self { senses, counts_calls, classes, asks_windows, syncs: !settings.peers.is_empty() }
    }

    pub fn want_watcher(&self) -> bool {
        self.senses || self.syncs
    }
}

pub fn classes(Settings { sensing, .. }: &Settings) -> Classes {
    Classes { work: sensing.work_programs.clone(), play: sensing.play_programs.clone() }
}

/// Writes down what this shell refuses, and withdraws the refusals of what it asks for.
pub fn note_refusals(world: &World, settings: &Settings) {
    for Switch { name, is_on, refusal } in switches(settings) {
        if is_on {
            refusal.delete();
        } else if world.variable(name.variable()).is_some() && !refusal.exists() {
            refusal.try_save(&());
        }
    }
}

/// Withdraws any refusal of a setting that the person has just changed.
pub fn withdraw_refusal(settings: &Settings, name: Name) {
    for switch in switches(settings).iter().filter(|switch| switch.name == name) {
        switch.refusal.delete();
    }
    if name == Name::Windows {
        windows_refusal(settings).delete();
    }
}

pub fn windows_refusal(settings: &Settings) -> Slot<'_, String> {
    WINDOWS_REFUSALS.with_key(settings.state_folder(), machine::key())
}

fn switches(settings: &Settings) -> [Switch<'_>; 4] {
    let sensing = &settings.sensing;
    let switches = [
        (Name::Presence, sensing.wants_watcher, "watcher"),
        (Name::Calls, sensing.counts_calls, "calls"),
        (Name::Programs, sensing.asks_programs, "programs"),
        (Name::Windows, sensing.asks_windows, "windows"),
    ];
    switches.map(|(name, is_on, file)| Switch {
        name,
        is_on,
        refusal: REFUSALS.named(settings.state_folder(), file),
    })
}
