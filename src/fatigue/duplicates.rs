//! Counts a command or a prompt once, though the bird saw it live and two histories hold it too.

use serde::{Deserialize, Serialize};

use super::{AgentEventKind, Event, Kind};
use crate::time::{Seconds, UnixTime};

/// Two programs may date the same action this far apart.
pub const SAME_ACTION: Seconds = 2;

/// When the latest command and the latest prompt were, of the events that have been sifted.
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
    /// Drops each imported action that comes just after another, or just before a live one.
    /// `events` are in time order, and `later` has at least those of the next `SAME_ACTION`.
    pub(super) fn sift(&mut self, events: &mut Vec<Event>, later: &[Event]) {
        let mut live = Vec::new();
        if events.iter().any(|event| event.kind.is_imported()) {
            let seen = events.iter().chain(later).filter(|event| !event.kind.is_imported());
            live.extend(seen.filter_map(|event| Some((event.kind.action()?, event.at.unix))));
            live.sort_unstable();
        }
        events.retain(|event| {
            let (Some(action), time) = (event.kind.action(), event.at.unix) else { return true };
            let latest =
                if action == Action::Command { &mut self.command } else { &mut self.prompt };
            let follows_one = latest.replace(time).is_some_and(|last| time - last <= SAME_ACTION);
            let next_live = live.get(live.partition_point(|&other| other < (action, time)));
            let precedes_one =
                next_live.is_some_and(|&other| other <= (action, time + SAME_ACTION));
            !event.kind.is_imported() || !(follows_one || precedes_one)
        });
    }
}
