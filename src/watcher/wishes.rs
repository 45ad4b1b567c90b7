//! What the person wants of the watcher.

use super::files::{DISMISSED, WINDOWS_REFUSALS};
use super::programs::Classes;
use crate::os::machine;
use crate::settings::Settings;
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

impl Wishes {
    pub fn of(settings: &Settings) -> Self {
        let sensing = &settings.sensing;
        let is_dismissed = DISMISSED.of(settings.state_folder()).exists();
        Self {
            senses: sensing.wants_watcher && !is_dismissed,
            counts_calls: sensing.counts_calls,
            classes: if sensing.asks_programs { Some(classes(settings)) } else { None },
            asks_windows: sensing.asks_windows && !windows_refusal(settings).exists(),
            syncs: !settings.peers.is_empty() && !is_dismissed,
        }
    }

    pub fn want_watcher(&self) -> bool {
        self.senses || self.syncs
    }
}

pub fn classes(Settings { sensing, .. }: &Settings) -> Classes {
    Classes { work: sensing.work_programs.clone(), play: sensing.play_programs.clone() }
}

pub fn windows_refusal(settings: &Settings) -> Slot<'_, String> {
    WINDOWS_REFUSALS.with_key(settings.state_folder(), machine::key())
}
