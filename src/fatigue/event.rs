//! What the score is made of.

use serde::{Deserialize, Serialize};

use crate::time::{DAY, MINUTE, Seconds, Stamp, UnixTime, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub at: Stamp,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A shell command, dated when Enter was pressed.
    Command {
        length: Length,
        stay: Option<Stay>,
    },
    /// The length of the command with the same date, which bash learns one prompt late.
    LateLength(Length),
    Reset,
    /// The person is at work, in an editor or the like.
    Touch,
    /// The person gave input somewhere on this machine. It alone is no sign of work.
    Here,
    /// Something in an agent's session. Work needs no id, since a repeat of it adds nothing.
    Session {
        act: Act,
        session: SessionId,
        id: Option<EventId>,
        agent: AgentName,
    },
}

/// Stored ids are made from these in their present order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    Turn,
    /// The person answered, approved, refused or interrupted.
    Touch,
    Work,
    Error,
    Rep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SessionId(pub u32);

/// A short word. It is held in place, so that an event stays a plain value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AgentName([u8; 12]);

pub type EventId = std::num::NonZeroU64;

/// A command's length in characters, capped so that one paste cannot kill the bird.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length(u8);

/// A foreground command that the person typed into, such as an editor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Stay {
    pub ran_seconds: u32,
    /// From the command's start to the last input.
    pub typed_seconds: u32,
}

impl Event {
    /// It is dated at the start of the input's minute, so that repeats are one event.
    pub fn here(input: UnixTime, zone: &Zone) -> Self {
        Self { at: zone.stamp(input - input.rem_euclid(MINUTE)), kind: Kind::Here }
    }

    pub fn is_too_late_to_report(&self, now: UnixTime) -> bool {
        now - self.at.unix > DAY
    }
}

/// Events of the same second stay in the order of their arrival, which matters beside a reset.
pub fn sort_by_time(events: &mut [Event]) {
    events.sort_by_key(|event| event.at.unix);
}

impl Kind {
    pub fn is_human(self) -> bool {
        matches!(
            self,
            Self::Command { .. }
                | Self::Touch
                | Self::Here
                | Self::Session { act: Act::Turn | Act::Touch, .. }
        )
    }
}

impl AgentName {
    /// Of events that name none: version 0.1 knew one agent.
    pub const FIRST: Self = Self(*b"claude      ");

    /// None unless it is a word of lower-case letters that fits.
    pub fn new(word: &str) -> Option<Self> {
        let mut name = [b' '; 12];
        name.get_mut(..word.len())?.copy_from_slice(word.as_bytes());
        word.bytes().all(|it| it.is_ascii_lowercase()).then_some(Self(name))
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.0.trim_ascii_end()).unwrap_or_default()
    }
}

impl Length {
    pub fn of(characters: usize) -> Self {
        Self(characters.min(200) as u8)
    }

    pub fn characters(self) -> u8 {
        self.0
    }
}

impl Stay {
    /// Linux moves a terminal's access time in steps this long.
    const INPUT_STEP: Seconds = 8;

    /// The stay, if the terminal was read from while the command ran.
    pub fn observed(start: UnixTime, end: UnixTime, last_input: UnixTime) -> Option<Self> {
        // The Enter that started the command is input too, and whole seconds blur it by one.
        if !(start + 2..=end).contains(&last_input) {
            return None;
        }
        Some(Self {
            ran_seconds: u32::try_from(end - start).ok()?,
            typed_seconds: u32::try_from(end.min(last_input + Self::INPUT_STEP) - start).ok()?,
        })
    }
}
