//! What the person says of a time, whatever was recorded.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::spans::{self, Spans};
use super::{Event, Kind};
use crate::hash::{hash, shortened};
use crate::time::{DAY, Seconds, Stamp, UnixTime, stamp_as_numbers};

/// No line reaches further, which bounds the work that one line can ask for.
pub const LONGEST_SPAN: Seconds = 2 * DAY;

/// One line of a correction. A correction of several days has a line for each, with the same
/// `made` and `id`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The start of its span.
    #[serde(with = "stamp_as_numbers")]
    pub at: Stamp,
    pub is_remote: bool,
    pub claim: Claim,
    pub made: UnixTime,
    /// Of two that were made in one second, the later has the greater id.
    pub id: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Claim {
    Worked(Seconds),
    Rested(Seconds),
    /// It lists the keys of the events of its own second that came before it.
    Reset(Vec<u32>),
    /// Takes back the line that has the same start and id.
    Undo,
}

impl Claim {
    /// Makes a reset at `time`, which comes after those of these events that are of that second.
    pub fn reset_after<'a>(events: impl Iterator<Item = &'a Event>, time: UnixTime) -> Self {
        Self::Reset(events.filter(|event| event.at.unix == time).map(Event::key).collect())
    }
}

impl Correction {
    /// Gives the last second of its span.
    pub fn end(&self) -> UnixTime {
        match self.claim {
            Claim::Worked(seconds) | Claim::Rested(seconds) => self.at.unix + seconds,
            Claim::Reset(_) | Claim::Undo => self.at.unix,
        }
    }

    /// Gives the part of its span from `time` on, or `None` if that is not within the span.
    pub fn cut_at(&self, time: UnixTime) -> Option<Self> {
        let is_within = self.at.unix < time && time < self.end();
        let claim = match self.claim {
            Claim::Worked(_) if is_within => Claim::Worked(self.end() - time),
            Claim::Rested(_) if is_within => Claim::Rested(self.end() - time),
            _ => return None,
        };
        Some(Self { at: Stamp { unix: time, ..self.at }, claim, ..*self })
    }

    /// Gives the start and the id, by which an undo names a line.
    fn name(&self) -> (UnixTime, u64) {
        (self.at.unix, self.id)
    }
}

/// Lists the lines that have not been taken back, each once, in the order in which they were made.
pub fn standing(lines: &[Correction]) -> Vec<&Correction> {
    let undone: BTreeSet<_> =
        lines.iter().filter(|line| line.claim == Claim::Undo).map(Correction::name).collect();
    let mut standing: Vec<_> = lines.iter().filter(|line| !undone.contains(&line.name())).collect();
    // A marked copy counts in the place of its original.
    standing.sort_by_key(|line| (line.made, line.id, line.at, !line.is_remote));
    standing.dedup_by_key(|line| line.name());
    standing
}

/// Applies the standing corrections to the work, each in turn.
pub fn applied(standing: &[&Correction], mut work: Spans) -> Spans {
    for correction in standing {
        let span = Spans::from(correction.at.unix..correction.end());
        match correction.claim {
            Claim::Worked(_) => work |= span,
            Claim::Rested(_) => work -= span,
            Claim::Reset(_) | Claim::Undo => {}
        }
    }
    work
}

/// Gives the time whose events are struck out. A later `worked` does not bring them back, since
/// they could give their date a working day, and it would then add more than its span.
pub fn struck_out(standing: &[&Correction]) -> Spans {
    let rests = standing.iter().filter(|correction| matches!(correction.claim, Claim::Rested(_)));
    spans::union_of(rests.map(|rest| rest.at.unix..rest.end()))
}

impl Event {
    /// Names the event among those of its second, for a reset. It is stored, so it may never change.
    pub fn key(&self) -> u32 {
        let (kind, id) = match self.kind {
            Kind::Command { id, .. } => ("command", u64::from(id)),
            Kind::LateLength { id, .. } => ("length", u64::from(id)),
            Kind::Session { id: Some(id), .. } => ("act", id.get()),
            Kind::Session { session, .. } => ("work", u64::from(session.0)),
            Kind::Call | Kind::ImportedCommand(_) | Kind::ImportedPrompt(_) => ("other", 0),
            Kind::Here => ("here", 0),
            Kind::Touch => ("touch", 0),
        };
        shortened(hash(&[kind.as_bytes(), &id.to_le_bytes()]))
    }
}
