//! Counts a command or a prompt once, though the bird saw it live and two histories hold it too.

use serde::{Deserialize, Serialize};

use super::{AgentEventKind, Event, Kind};
use crate::time::{Seconds, UnixTime};

/// Two programs may date the same action this far apart.
pub const SAME_ACTION: Seconds = 2;

/// When the latest command and the latest prompt were.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Duplicates {
    command: Option<UnixTime>,
    prompt: Option<UnixTime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Command,
    Prompt,
}

impl Kind {
    pub fn action(self) -> Option<Action> {
        match self {
            Kind::Command { .. } | Kind::ImportedCommand(_) => Some(Action::Command),
            Kind::Session { act: AgentEventKind::Turn, .. } | Kind::ImportedPrompt(_) => {
                Some(Action::Prompt)
            }
            _ => None,
        }
    }
}

impl Duplicates {
    /// Notes an event, and says whether it is an imported action that comes just after another, or
    /// just before a live one. `upcoming` has the events from its own second on, in order.
    pub fn is_copy(&mut self, event: &Event, upcoming: &[Event]) -> bool {
        let Some(action) = event.kind.action() else { return false };
        let time = event.at.unix;
        let latest = match action {
            Action::Command => &mut self.command,
            Action::Prompt => &mut self.prompt,
        };
        let previous = latest.replace(time);
        if !event.kind.is_imported() {
            return false;
        }
        if previous.is_some_and(|previous| time - previous <= SAME_ACTION) {
            return true;
        }
        upcoming
            .iter()
            .take_while(|other| other.at.unix - time <= SAME_ACTION)
            .any(|other| other.kind.action() == Some(action) && !other.kind.is_imported())
    }
}
