//! What the events of one second come to, added up so that their order cannot matter.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::attention::Attention;
use super::duplicates::Duplicates;
use super::{Actions, AgentEventKind, Event, Kind};
use crate::time::{DAY, Seconds, Stamp, UnixTime};

/// For this long, the person is taken to be in the zone where they last worked in person.
pub const ZONE_LASTS: Seconds = 7 * DAY;

#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// The time is in the person's zone.
    pub at: Stamp,
    pub(super) kind: MomentKind,
}

/// The kinds are listed in the order that they have within a second.
#[derive(Clone, Debug, PartialEq)]
pub enum MomentKind {
    WorkedBegins,
    /// Signs that are struck out only show where the person was.
    StruckOutSigns,
    Signs(Signs),
    /// The signs of its second that came after a reset follow it.
    Reset,
    Input,
    RestedBegins,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signs {
    pub actions: Actions,
    /// One of them is from another program's history.
    pub has_imported: bool,
    /// One of them is a command, a touch or a call, which only the bird itself can have seen.
    pub has_first_hand: bool,
}

/// Picks the signs of work out of the events, which it takes in time order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SignReader {
    attention: Attention,
    duplicates: Duplicates,
    /// The time and the offset of the latest sign that was not remote.
    last_local: Option<(UnixTime, i32)>,
}

impl SignReader {
    /// Adds up the signs among simultaneous events. `upcoming` has the events from their second on.
    ///
    /// Returns `None` if there is no sign among them.
    pub fn read(&mut self, events: &[Event], upcoming: &[Event]) -> Option<(Stamp, Signs)> {
        // A fork repeats its parent's events. Each counts once, but wins attention for both.
        for event in events {
            self.attention.note(event);
        }
        let mut ids_seen = BTreeSet::new();

        let mut signs = Signs::default();
        let mut latest: Option<Stamp> = None;
        let mut latest_local: Option<Stamp> = None;
        for event in events {
            if !self.is_sign(event) {
                continue;
            }
            signs.actions.interactive = match event.kind {
                Kind::Command { interactive, .. } if latest.is_none() => interactive,
                _ => None,
            };
            latest = latest.max(Some(event.at));
            if !event.is_remote() {
                latest_local = latest_local.max(Some(event.at));
            }
            signs.note(event.kind);
            let is_forked = match event.kind {
                Kind::Session { id: Some(id), .. } => !ids_seen.insert(id),
                _ => false,
            };
            if !is_forked && !self.duplicates.is_copy(event, upcoming) {
                signs.count(event.kind);
            }
        }
        if signs.actions.counts.commands > 0 {
            signs.actions.counts.characters += late_characters(events);
        }
        if let Some(local) = latest_local {
            self.last_local = Some((local.unix, local.utc_offset));
        }
        Some((self.in_home_zone(latest?), signs))
    }

    /// Gives the offset of the person's own zone, if a sign of work has shown it lately.
    pub fn home_offset(&self, now: UnixTime) -> Option<i32> {
        self.last_local.filter(|&(time, _)| now - time <= ZONE_LASTS).map(|(_, offset)| offset)
    }

    /// Places a time in the person's zone, if it was noted on a machine that may be in another.
    pub fn placed(&self, at: Stamp, is_remote: bool) -> Stamp {
        if is_remote { self.in_home_zone(at) } else { at }
    }

    fn in_home_zone(&self, at: Stamp) -> Stamp {
        Stamp { utc_offset: self.home_offset(at.unix).unwrap_or(at.utc_offset), ..at }
    }

    fn is_sign(&self, event: &Event) -> bool {
        match event.kind {
            Kind::Here | Kind::LateLength { .. } => false,
            Kind::Session { session, .. } => self.attention.is_on(session, event.at.unix),
            Kind::Command { .. }
            | Kind::Touch
            | Kind::Call
            | Kind::ImportedCommand(_)
            | Kind::ImportedPrompt(_) => true,
        }
    }
}

impl Signs {
    /// Notes what a sign shows even if it is a copy of another.
    fn note(&mut self, kind: Kind) {
        self.has_imported |= kind.is_imported();
        self.has_first_hand |= matches!(kind, Kind::Command { .. } | Kind::Touch | Kind::Call);
        self.actions.is_human |= kind.is_human();
        if let Kind::Session { session, .. } = kind
            && kind.is_human()
        {
            self.actions.sessions.push(session);
        }
    }

    fn count(&mut self, kind: Kind) {
        let counts = &mut self.actions.counts;
        match kind {
            Kind::Command { length, .. } | Kind::ImportedCommand(length) => {
                counts.commands += 1;
                counts.characters += u32::from(length.characters());
            }
            Kind::Session { act: AgentEventKind::Turn, agent, .. }
            | Kind::ImportedPrompt(agent) => {
                counts.turns += 1;
                self.actions.turns_in.push(agent);
            }
            Kind::Session { act: AgentEventKind::Error, .. } => counts.errors += 1,
            Kind::Session { act: AgentEventKind::Repeat, .. } => counts.reps += 1,
            Kind::Touch => counts.touches += 1,
            Kind::Call => counts.call_minutes += 1,
            Kind::Session { .. } | Kind::Here | Kind::LateLength { .. } => {}
        }
    }
}

fn late_characters(events: &[Event]) -> u32 {
    let lengths = events.iter().map(|event| match event.kind {
        Kind::LateLength { length, .. } => u32::from(length.characters()),
        _ => 0,
    });
    lengths.sum()
}
