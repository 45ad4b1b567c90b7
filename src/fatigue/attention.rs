//! Which of a second's events count: an agent's do only while the person is watching it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::load::EventCounts;
use super::{AgentEventKind, AgentName, Event, InteractiveCommand, Kind, SessionId};
use crate::time::{MINUTE, Seconds, Stamp, UnixTime};

const ATTENTION_SPAN: Seconds = 15 * MINUTE;

/// The latest human event of each session that may still have the person's attention.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attention(Vec<(SessionId, UnixTime)>);

/// The counted events of one second, added up so that their order cannot matter.
#[derive(Debug, Default)]
pub struct EventBatch {
    pub at: Stamp,
    pub events: u32,
    pub human: bool,
    pub is_a_sign_of_work: bool,
    /// One of those signs was not from a history.
    pub is_live: bool,
    /// The sessions that had a human event.
    pub sessions: Vec<SessionId>,
    pub tally: EventCounts,
    /// The agent of each turn.
    pub turns_in: Vec<AgentName>,
    pub interactive: Option<InteractiveCommand>,
}

impl Attention {
    /// Adds up simultaneous events, less the agents that nobody is watching. None if none counts.
    pub(super) fn take(&mut self, events: &[Event]) -> Option<EventBatch> {
        let mut second = EventBatch::default();
        // A fork repeats its parent's events: each counts once, but wins attention for both.
        for event in events.iter().filter(|event| event.kind.is_human()) {
            if let Kind::Session { session, .. } = event.kind {
                self.attend_to(session, event.at.unix);
                second.sessions.push(session);
            }
        }
        let (mut seen, mut late_characters) = (BTreeSet::new(), 0);
        for event in events {
            match event.kind {
                Kind::Reset | Kind::RestBegins => continue,
                Kind::Touch => second.tally.touches = 1,
                Kind::Call => second.tally.call_minutes = 1,
                Kind::Here => second.tally.minutes_here = 1,
                Kind::ImportedCommand(length) => {
                    second.tally.commands += 1;
                    second.tally.characters += u32::from(length.characters());
                }
                Kind::ImportedPrompt(agent) => {
                    second.tally.turns += 1;
                    second.turns_in.push(agent);
                }
                Kind::LateLength { length, .. } => {
                    late_characters += u32::from(length.characters());
                    continue;
                }
                Kind::Command { length, interactive, .. } => {
                    second.tally.commands += 1;
                    second.tally.characters += u32::from(length.characters());
                    second.interactive = interactive;
                }
                Kind::Session { act, session, id, agent } => {
                    let is_watched = self.watches(session, event.at.unix);
                    if !is_watched || id.is_some_and(|id| !seen.insert(id)) {
                        continue;
                    }
                    second.tally.turns += u32::from(act == AgentEventKind::Turn);
                    second.turns_in.extend((act == AgentEventKind::Turn).then_some(agent));
                    second.tally.errors += u32::from(act == AgentEventKind::Error);
                    second.tally.reps += u32::from(act == AgentEventKind::Repeat);
                }
            }
            second.at = if second.events == 0 { event.at } else { second.at.max(event.at) };
            second.events += 1;
            second.is_a_sign_of_work |= event.kind != Kind::Here;
            second.is_live |= event.kind != Kind::Here && !event.kind.is_imported();
            second.human |= event.kind.is_human();
        }
        if second.tally.commands > 0 {
            second.tally.characters += late_characters;
        }
        (second.events > 0).then_some(second)
    }

    fn attend_to(&mut self, session: SessionId, now: UnixTime) {
        self.0.retain(|&(other, since)| other != session && now - since <= ATTENTION_SPAN);
        self.0.push((session, now));
    }

    fn watches(&self, session: SessionId, now: UnixTime) -> bool {
        self.0.iter().any(|&(other, since)| other == session && now - since <= ATTENTION_SPAN)
    }
}
