//! What the person's corrections come to, once each has been weighed against the others.

use super::{Claim, Correction, Event, Kind};
use crate::hash::{hash, shortened};
use crate::time::{MINUTE, Stamp, UnixTime};

/// The part of a span that no later correction overlaps. It includes both its ends.
#[derive(Clone, Copy)]
struct Piece<'a> {
    start: UnixTime,
    end: UnixTime,
    correction: &'a Correction,
}

pub struct Corrections<'a> {
    standing: &'a [Correction],
    pieces: Vec<Piece<'a>>,
}

/// Leaves those that have not been taken back, each once, in the order in which they were made.
pub fn keep_standing(corrections: &mut Vec<Correction>) {
    let name = |correction: &Correction| (correction.at.unix, correction.id);
    let undone: Vec<_> =
        corrections.iter().filter(|it| it.claim == Claim::Undo).map(name).collect();
    corrections.retain(|correction| !undone.contains(&name(correction)));
    corrections.sort_by_key(|it| (it.made, it.id, it.at, it.is_remote));
    corrections.dedup_by_key(|correction| name(correction));
}

impl Event {
    /// Names it among the events of its second. It is stored, so it may never change.
    pub fn key(&self) -> u32 {
        let (kind, id) = match self.kind {
            Kind::Command { id, .. } => ("command", u64::from(id)),
            Kind::LateLength { id, .. } => ("length", u64::from(id)),
            Kind::Session { id: Some(id), .. } => ("act", id.get()),
            Kind::Session { session, .. } => ("work", u64::from(session.0)),
            Kind::Call | Kind::ImportedCommand(_) | Kind::ImportedPrompt(_) => ("other", 0),
            Kind::Here => ("here", 0),
            Kind::Touch | Kind::Reset | Kind::RestBegins => ("touch", 0),
        };
        shortened(hash(&[kind.as_bytes(), &id.to_le_bytes()]))
    }
}

impl<'a> Corrections<'a> {
    /// Takes what `keep_standing` has left.
    pub fn of(standing: &'a [Correction]) -> Self {
        let mut pieces: Vec<Piece> = Vec::new();
        for correction in standing.iter().filter(|it| it.end() > it.at.unix) {
            let (start, end) = (correction.at.unix, correction.end());
            let sides = pieces.iter().flat_map(|&piece| {
                [
                    Piece { end: piece.end.min(start), ..piece },
                    Piece { start: piece.start.max(end), ..piece },
                ]
            });
            pieces = sides.filter(|piece| piece.start < piece.end).collect();
            pieces.push(Piece { start, end, correction });
        }
        Self { standing, pieces }
    }

    pub fn strike_out(&self, time: UnixTime) -> bool {
        self.pieces.iter().any(|piece| {
            matches!(piece.correction.claim, Claim::Rested(_))
                && (piece.start..=piece.end).contains(&time)
        })
    }

    /// The events that they add.
    pub fn events(&self) -> Vec<Event> {
        let event = |correction: &Correction, unix, kind| Event {
            at: Stamp { unix, ..correction.at },
            kind,
            is_remote: correction.is_remote,
        };
        let mut events: Vec<_> =
            self.resets().map(|(it, _)| event(it, it.at.unix, Kind::Reset)).collect();
        for &Piece { start, end, correction } in &self.pieces {
            if matches!(correction.claim, Claim::Rested(_)) {
                events.push(event(correction, start, Kind::RestBegins));
                continue;
            }
            let minutes = (start / MINUTE + 1..=end / MINUTE).map(|minute| minute * MINUTE);
            let times = minutes.chain([start, end]);
            events.extend(times.map(|time| event(correction, time, Kind::Touch)));
        }
        events
    }

    /// Orders the events of one second: touches and what a reset names, the reset, and then the rest.
    pub fn place_of(&self, event: &Event) -> u8 {
        let names_it = |(reset, before): (&Correction, &[u32])| {
            reset.at.unix == event.at.unix && before.contains(&event.key())
        };
        match event.kind {
            // It may be the end of a `worked`, which no reset can name.
            Kind::Touch => 0,
            Kind::Reset => 1,
            Kind::RestBegins => 3,
            _ if self.resets().any(names_it) => 0,
            _ => 2,
        }
    }

    fn resets(&self) -> impl Iterator<Item = (&Correction, &[u32])> {
        self.standing.iter().filter_map(|correction| match &correction.claim {
            Claim::Reset(before) => Some((correction, &before[..])),
            _ => None,
        })
    }
}
