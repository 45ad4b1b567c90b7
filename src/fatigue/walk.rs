//! Where a walk through the events stands: the open day, its load, and who is being watched.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::body_clock::Hours;
use super::load::{Load, Tally};
use super::trend::Trail;
use super::{Act, Event, Kind, Rules, Score, SessionId, Stay};
use crate::time::{DAY, Day, HOUR, MINUTE, Seconds, Stamp, UnixTime};

const ATTENTION_SPAN: Seconds = 15 * MINUTE;
const SLEEP: Seconds = 3 * HOUR;
const LONGEST_STAY: Seconds = HOUR;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    /// None until the first counted event.
    pub(super) day: Option<WorkDay>,
    /// The latest human event of each session that may still have the person's attention.
    attention: Vec<(SessionId, UnixTime)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkDay {
    pub date: Day,
    pub closed: bool,
    pub first_event: UnixTime,
    pub last_event: UnixTime,
    /// Set when the last event was a command that the person typed into.
    pub stay: Option<Stay>,
    /// The time since the last event holds a reset, and so is not work.
    pub was_reset: bool,
    pub load: Load,
    pub tally: Tally,
    pub peak: Score,
    pub hours: Hours,
    pub trail: Trail,
}

/// The counted events of one second, added up so that their order cannot matter.
#[derive(Debug, Default)]
pub struct Beat {
    pub events: u32,
    pub human: bool,
    pub tally: Tally,
    pub stay: Option<Stay>,
}

impl Walk {
    /// The time of the last counted event.
    pub fn last_event(&self) -> Option<UnixTime> {
        self.day.as_ref().map(|day| day.last_event)
    }

    /// Adds up simultaneous events, less the repeats and the agents that nobody is watching.
    pub(super) fn beat(&self, events: &[Event]) -> Beat {
        let present: BTreeSet<SessionId> = human_sessions(events).collect();
        let mut seen = BTreeSet::new();
        let mut beat = Beat::default();
        let mut late_characters = 0;
        for event in events {
            match event.kind {
                Kind::Reset => continue,
                Kind::LateLength(length) => {
                    late_characters += u32::from(length.characters());
                    continue;
                }
                Kind::Command { length, stay } => {
                    beat.tally.commands += 1;
                    beat.tally.characters += u32::from(length.characters());
                    beat.stay = stay;
                }
                Kind::Session { act, session, id } => {
                    let watched =
                        present.contains(&session) || self.watches(session, event.at.unix);
                    if !watched || id.is_some_and(|id| !seen.insert(id)) {
                        continue;
                    }
                    beat.tally.turns += u32::from(act == Act::Turn);
                    beat.tally.errors += u32::from(act == Act::Error);
                    beat.tally.reps += u32::from(act == Act::Rep);
                }
            }
            beat.events += 1;
            beat.human |= event.kind.is_human();
        }
        if beat.tally.commands > 0 {
            beat.tally.characters += late_characters;
        }
        beat
    }

    /// A fork repeats its parent's events: each counts once, but wins attention for both sessions.
    pub(super) fn attend_to(&mut self, events: &[Event], now: UnixTime) {
        for session in human_sessions(events) {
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

impl WorkDay {
    pub fn beginning(at: Stamp) -> Self {
        Self {
            date: at.waking_day(),
            closed: false,
            first_event: at.unix,
            last_event: at.unix,
            stay: None,
            was_reset: false,
            load: Load::default(),
            tally: Tally::default(),
            peak: 0,
            hours: Hours::default(),
            trail: Trail::default(),
        }
    }

    /// The day that has taken this one's place by `now`, after this gap, if any has.
    pub fn successor(&self, now: Stamp, gap: Seconds) -> Option<Self> {
        let has_run_out = now.unix - self.first_event >= DAY;
        if gap >= SLEEP && (has_run_out || now.waking_day() > self.date) {
            // A flight west can give two days one date, but never an earlier one.
            return Some(Self { date: self.date.max(now.waking_day()), ..Self::beginning(now) });
        }
        // Nobody slept, so the load carries on.
        has_run_out.then(|| Self {
            date: self.date.next().max(now.waking_day()),
            closed: false,
            first_event: now.unix,
            tally: Tally::default(),
            peak: 0,
            hours: Hours::default(),
            ..self.clone()
        })
    }

    /// The time since the last event, less what was spent typing into it.
    pub fn gap_to_look(&self, now: UnixTime) -> Seconds {
        let typed = self.stay.map_or(0, |stay| LONGEST_STAY.min(stay.typed_seconds.into()));
        (now - self.last_event - typed).max(0)
    }

    /// An event during a stay shows that the command has events of its own, which speak for it.
    pub fn gap_to_event(&self, now: UnixTime) -> Seconds {
        match self.stay {
            Some(stay) if now - self.last_event > stay.ran_seconds.into() => self.gap_to_look(now),
            _ => now - self.last_event,
        }
    }

    pub fn add(&mut self, beat: &Beat, at: Stamp, rules: &Rules) {
        let gap = self.gap_to_event(at.unix);
        let worked = gap <= rules.idle_threshold && !self.was_reset;
        let tally = Tally { active_seconds: if worked { gap as u32 } else { 0 }, ..beat.tally };
        self.load = self.load.after_gap(gap, rules);
        self.load.add(&tally);
        self.tally.add(&tally);
        if beat.human {
            self.hours.insert(at.hour());
        }
        self.last_event = at.unix;
        self.stay = beat.stay.filter(|_| beat.events == 1);
        self.was_reset = false;
    }

    pub fn reset(&mut self) {
        self.load = Load::default();
        self.tally = Tally::default();
        self.trail = Trail::default();
        self.was_reset = true;
    }
}
