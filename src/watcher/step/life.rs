//! Decides when the watcher leaves.

use super::Sensed;
use crate::hours::SLEEP;
use crate::time::UnixTime;

/// A change has to last this many rounds. An upgrade may take the binary away for a moment, and a
/// watcher with no terminal still has time to sync once.
const ROUNDS_TO_BE_SURE: u32 = 2;

/// What started the watcher.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The person ran it, though the settings do not ask for it.
    Hand,
    /// A login or a hook on this machine.
    Local,
    /// A hook in a login over ssh.
    Ssh,
}

/// What is now at the path from which the watcher was started.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Binary {
    #[default]
    Same,
    Replaced,
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaving {
    /// Its successor is to be started.
    Upgraded,
    Uninstalled,
    NobodyThere,
    LoggedOut,
    SwitchedOff,
    Stopped,
}

pub struct Life {
    origin: Origin,
    /// When the person was last seen, or else when the watcher began.
    last_seen: UnixTime,
    rounds_with_other_binary: u32,
    rounds_without_terminal: u32,
}

impl Life {
    pub fn begin(origin: Origin, now: UnixTime) -> Self {
        Self { origin, last_seen: now, rounds_with_other_binary: 0, rounds_without_terminal: 0 }
    }

    /// Notes a round, and gives the reason to leave if there is one.
    pub fn note(&mut self, sensed: &Sensed, has_desktop: bool) -> Option<Leaving> {
        let now = sensed.clocks.wall / 1000;
        // Under a clock that has been put back, the wait starts over.
        self.last_seen = self.last_seen.max(sensed.last_seen.unwrap_or(0)).min(now);
        self.rounds_with_other_binary =
            if sensed.binary == Binary::Same { 0 } else { self.rounds_with_other_binary + 1 };
        self.rounds_without_terminal =
            if sensed.has_terminal { 0 } else { self.rounds_without_terminal + 1 };

        if self.rounds_with_other_binary >= ROUNDS_TO_BE_SURE {
            let is_upgrade = sensed.binary == Binary::Replaced;
            return Some(if is_upgrade { Leaving::Upgraded } else { Leaving::Uninstalled });
        }
        if has_desktop || self.origin == Origin::Hand {
            return None;
        }
        if self.origin == Origin::Ssh && self.rounds_without_terminal >= ROUNDS_TO_BE_SURE {
            return Some(Leaving::LoggedOut);
        }
        if now - self.last_seen >= SLEEP {
            return Some(Leaving::NobodyThere);
        }
        None
    }
}

impl Leaving {
    /// Says whether only a hook that shows a person should start another watcher.
    pub fn is_for_want_of_person(self) -> bool {
        matches!(self, Self::NobodyThere | Self::LoggedOut)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Upgraded => "its binary was replaced",
            Self::Uninstalled => "its binary was removed",
            Self::NobodyThere => "there is no desktop, and nobody has been there for three hours",
            Self::LoggedOut => "it was started over ssh, and no terminal is left",
            Self::SwitchedOff => "the settings do not ask for it",
            Self::Stopped => "it was stopped",
        }
    }
}
