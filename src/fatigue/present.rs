//! What the fold carries from one event to the next: the open day, its load, and who is being watched.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::load::Tally;
use super::work_day::WorkDay;
use super::{Act, AgentName, Event, Kind, SessionId, Shares, Stay};
use crate::time::{Day, MINUTE, Seconds, Stamp, UnixTime};

const ATTENTION_SPAN: Seconds = 15 * MINUTE;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Present {
    /// None until the first counted event.
    pub(super) day: Option<WorkDay>,
    /// The latest human event of each session that may still have the person's attention.
    attention: Vec<(SessionId, UnixTime)>,
}

/// The counted events of one second, added up so that their order cannot matter.
#[derive(Debug, Default)]
pub struct Second {
    /// None if no event counted.
    pub at: Option<Stamp>,
    pub events: u32,
    pub human: bool,
    pub is_a_sign_of_work: bool,
    /// The sessions that had a human event.
    pub sessions: BTreeSet<SessionId>,
    pub tally: Tally,
    /// The agent of each turn.
    pub turns_in: Vec<AgentName>,
    pub stay: Option<Stay>,
}

impl Present {
    /// The time of the last counted event.
    pub fn last_event(&self) -> Option<UnixTime> {
        self.day.as_ref().map(|day| day.last_event)
    }

    /// The open day's date, and the shares that it is being scored with.
    pub fn shares(&self) -> Option<(Day, Shares)> {
        self.day.as_ref().map(|day| (day.date, day.shares))
    }

    /// Adds up simultaneous events, less the repeats and the agents that nobody is watching.
    pub(super) fn second(&self, events: &[Event]) -> Second {
        let mut seen = BTreeSet::new();
        let mut second = Second { sessions: human_sessions(events).collect(), ..Second::default() };
        let mut late_characters = 0;
        for event in events {
            match event.kind {
                Kind::Reset => continue,
                Kind::Touch => second.tally.touches = 1,
                Kind::Here => second.tally.minutes_here = 1,
                Kind::LateLength(length) => {
                    late_characters += u32::from(length.characters());
                    continue;
                }
                Kind::Command { length, stay } => {
                    second.tally.commands += 1;
                    second.tally.characters += u32::from(length.characters());
                    second.stay = stay;
                }
                Kind::Session { act, session, id, agent } => {
                    let watched =
                        second.sessions.contains(&session) || self.watches(session, event.at.unix);
                    if !watched || id.is_some_and(|id| !seen.insert(id)) {
                        continue;
                    }
                    second.tally.turns += u32::from(act == Act::Turn);
                    second.turns_in.extend((act == Act::Turn).then_some(agent));
                    second.tally.errors += u32::from(act == Act::Error);
                    second.tally.reps += u32::from(act == Act::Rep);
                }
            }
            second.at = second.at.max(Some(event.at));
            second.events += 1;
            second.is_a_sign_of_work |= event.kind != Kind::Here;
            second.human |= event.kind.is_human();
        }
        if second.tally.commands > 0 {
            second.tally.characters += late_characters;
        }
        second
    }

    /// A fork repeats its parent's events: each counts once, but wins attention for both sessions.
    pub(super) fn attend_to(&mut self, second: &Second, now: UnixTime) {
        for &session in &second.sessions {
            self.attention
                .retain(|&(other, since)| other != session && now - since <= ATTENTION_SPAN);
            self.attention.push((session, now));
        }
    }

    fn watches(&self, session: SessionId, now: UnixTime) -> bool {
        self.attention.iter().any(|&(it, since)| it == session && now - since <= ATTENTION_SPAN)
    }
}

fn human_sessions(events: &[Event]) -> impl Iterator<Item = SessionId> {
    events.iter().filter_map(|event| match event.kind {
        Kind::Session { session, .. } if event.kind.is_human() => Some(session),
        _ => None,
    })
}
