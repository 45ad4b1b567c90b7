//! What the journal says happened.

use serde::{Deserialize, Serialize};

use crate::time::{MINUTE, Seconds, Stamp, UnixTime, Zone, stamp_as_numbers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Event {
    #[serde(with = "stamp_as_numbers")]
    pub at: Stamp,
    pub kind: Kind,
    pub site: Site,
}

/// Where an event happened, which says whether its zone is the person's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Site {
    InPerson,
    /// On a machine whose zone may not be the person's, such as a server.
    Remote,
    /// This is a copy of a remote event, to which a sync has given the person's zone.
    Placed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// A shell command, dated when Enter was pressed. The id tells two of one second apart.
    Command { id: CommandId, length: Length, interactive: Option<InteractiveCommand> },
    /// The length of the command with the same date, which bash learns one prompt late.
    LateLength { id: CommandId, length: Length },
    /// The person is at work, in an editor or the like.
    Touch,
    /// The person gave input somewhere on this machine. It alone is no sign of work.
    Here,
    /// A microphone was in use in this minute.
    Call,
    /// A command from a shell's history, which may be a copy of one that was seen live.
    ImportedCommand(Length),
    /// Likewise a prompt, from an agent's list of them.
    ImportedPrompt(AgentName),
    /// Something in an agent's session. Work needs no id, since a repeat of it adds nothing.
    Session { act: AgentEventKind, session: SessionId, id: Option<EventId>, agent: AgentName },
}

/// Stored ids are made from these in their present order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AgentEventKind {
    Turn,
    /// The person answered, approved, refused or interrupted.
    Touch,
    Work,
    Error,
    Repeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SessionId(pub u32);

/// A word of up to 12 bytes. It is held in place, so that an event stays a plain value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AgentName([u8; 12]);

pub type CommandId = u32;
pub type EventId = std::num::NonZeroU64;

/// A command's length in characters, capped so that one paste cannot kill the bird.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Length(u8);

/// A foreground command that the person typed into, such as an editor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InteractiveCommand {
    pub ran_seconds: u32,
    /// From the command's start to the last input.
    pub typed_seconds: u32,
}

impl Event {
    pub fn new(at: Stamp, kind: Kind) -> Self {
        Self { at, kind, site: Site::InPerson }
    }

    pub fn is_remote(&self) -> bool {
        self.site == Site::Remote
    }

    /// It is dated at the start of the minute, so that repeats are one event.
    pub fn in_minute_of(time: UnixTime, kind: Kind, zone: &Zone) -> Self {
        Self::new(zone.stamp(time - time.rem_euclid(MINUTE)), kind)
    }

    /// Puts events in the order of time. The copy that is kept does not depend on which came first.
    pub(super) fn sort_and_drop_copies(events: &mut Vec<Self>) {
        events
            .sort_by_key(|event| (event.at.unix, event.kind, event.rank_among_copies(), event.at));
        events.dedup_by_key(|event| (event.at.unix, event.kind));
    }

    /// Of the copies of one event, the lowest counts. That is the one in the person's zone. A server
    /// in UTC cannot know that its zone is not, and adds a marked copy once it learns so.
    fn rank_among_copies(&self) -> u8 {
        let is_in_utc = self.at.utc_offset == 0;
        match (self.site, is_in_utc) {
            (Site::InPerson, false) => 0,
            (Site::Placed, _) => 1,
            (Site::Remote, true) => 2,
            (Site::InPerson, true) => 3,
            (Site::Remote, false) => 4,
        }
    }
}

impl Kind {
    pub fn is_imported(self) -> bool {
        matches!(self, Self::ImportedCommand(_) | Self::ImportedPrompt(_))
    }

    pub fn is_human(self) -> bool {
        matches!(
            self,
            Self::Command { .. }
                | Self::Touch
                | Self::Here
                | Self::Call
                | Self::ImportedCommand(_)
                | Self::ImportedPrompt(_)
                | Self::Session { act: AgentEventKind::Turn | AgentEventKind::Touch, .. }
        )
    }
}

impl AgentName {
    /// Makes a name of a word.
    ///
    /// Returns `None` unless the word fits, starts with a lower-case letter, and has only such
    /// letters, digits and hyphens.
    pub fn new(word: &str) -> Option<Self> {
        let is_word = word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if !is_word {
            return None;
        }
        let mut name = [b' '; 12];
        name.get_mut(..word.len())?.copy_from_slice(word.as_bytes());
        Some(Self(name))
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

impl InteractiveCommand {
    /// Linux moves a terminal's access time in steps this long.
    const INPUT_STEP: Seconds = 8;

    /// Returns `None` unless the terminal was read from while the command ran.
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
