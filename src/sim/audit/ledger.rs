//! What the simulated person really did, and what of it the bird has been told.

use std::collections::BTreeMap;

use crate::sim::scenario::{Ending, SessionVerb};
use crate::time::{DAY, Seconds, Stamp, UnixTime};

/// Of a transcript's work, only the first in each slot this long is reported.
const WORK_SLOT: Seconds = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What {
    Command { characters: usize, typed_into_for: Seconds },
    Turn,
    Touch,
    Here,
    Work,
    Error,
    Rep,
    Reset,
}

#[derive(Clone, Copy)]
pub struct Fact {
    pub at: Stamp,
    pub what: What,
    /// The transcript that told of it.
    pub session: Option<u64>,
    /// The same in every copy that a fork makes.
    pub serial: u64,
}

#[derive(Clone, Default)]
struct Session {
    id: u64,
    transcript: Vec<Fact>,
    read: usize,
    last_command: Option<String>,
    last_work_slot: Option<i64>,
}

#[derive(Default)]
pub struct Ledger {
    /// By second, and within it in the order of arrival.
    reported: BTreeMap<UnixTime, Vec<Fact>>,
    sessions: BTreeMap<String, Session>,
    serial: u64,
}

impl What {
    pub fn is_human(self) -> bool {
        matches!(self, Self::Command { .. } | Self::Turn | Self::Touch | Self::Here)
    }
}

impl Fact {
    /// When the person was last known to be busy with it.
    pub fn busy_until(&self) -> UnixTime {
        self.at.unix
            + if let What::Command { typed_into_for, .. } = self.what { typed_into_for } else { 0 }
    }
}

impl Ledger {
    /// Something outside any session, reported at once.
    pub fn tell(&mut self, at: Stamp, what: What, now: UnixTime) {
        let fact = Fact { at, what, session: None, serial: self.next_serial() };
        self.report(fact, now);
    }

    /// For what is stored only once in its second.
    pub fn tell_once(&mut self, at: Stamp, what: What) {
        let mut known = self.reported.get(&at.unix).into_iter().flatten();
        if !known.any(|it| it.what == what && it.session.is_none()) {
            self.tell(at, what, at.unix);
        }
    }

    pub fn fork(&mut self, from: &str, to: &str) {
        let parent = self.sessions.get(from).cloned().unwrap_or_default();
        let fork = Session { id: self.next_serial(), read: 0, ..parent };
        self.sessions.insert(to.into(), fork);
    }

    pub fn in_session(&mut self, name: &str, verb: &SessionVerb, at: Stamp) {
        let mut session = match self.sessions.remove(name) {
            Some(session) if !matches!(verb, SessionVerb::Clear) => session,
            _ => Session { id: self.next_serial(), ..Session::default() },
        };
        let mut whats = match verb {
            SessionVerb::Nothing
            | SessionVerb::Compact
            | SessionVerb::Resume
            | SessionVerb::Replace => vec![],
            SessionVerb::Ask(_) => vec![What::Turn, What::Work],
            SessionVerb::Clear => vec![What::Turn],
            SessionVerb::Interrupt => vec![What::Touch],
            SessionVerb::Answer | SessionVerb::Tool { ending: Ending::Succeeds, .. } => {
                vec![What::Work]
            }
            SessionVerb::Tool { ending: Ending::Fails, .. } => vec![What::Work, What::Error],
            SessionVerb::Tool { .. } => vec![What::Work, What::Touch],
        };
        if let SessionVerb::Tool { name, argument, .. } = verb {
            if name == "Bash"
                && session.last_command.replace(argument.clone()).as_ref() == Some(argument)
            {
                whats.push(What::Rep);
            } else if name.ends_with("Edit") || name == "Write" {
                session.last_command = None;
            }
        }
        let slot = at.unix / WORK_SLOT;
        for what in whats {
            if what != What::Work || session.last_work_slot.replace(slot) != Some(slot) {
                let serial = self.next_serial();
                session.transcript.push(Fact { at, what, session: None, serial });
            }
        }
        self.sessions.insert(name.into(), session);
    }

    pub fn refresh(&mut self, name: &str, now: UnixTime) {
        let session = self.sessions.entry(name.into()).or_default();
        let (id, unread) = (session.id, session.transcript[session.read..].to_vec());
        session.read = session.transcript.len();
        for fact in unread {
            self.report(Fact { session: Some(id), ..fact }, now);
        }
    }

    pub fn has_facts_after(&self, time: UnixTime, within: Seconds) -> bool {
        self.reported.range(time + 1..=time + within).next().is_some()
    }

    /// Oldest first, a second at a time. It takes in the last two days that were lived, whole.
    pub fn seconds_until(&self, now: UnixTime) -> impl Iterator<Item = &[Fact]> {
        let last_human = |by: UnixTime| {
            let mut so_far = self.reported.range(..=by);
            so_far
                .rfind(|(_, facts)| facts.iter().any(|it| it.what.is_human()))
                .map_or(by, |it| *it.0)
        };
        let from = last_human(last_human(now) - 2 * DAY) - 3 * DAY;
        self.reported.range(from..=now).map(|(_, facts)| facts.as_slice())
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn report(&mut self, fact: Fact, now: UnixTime) {
        if now - fact.at.unix <= DAY {
            self.reported.entry(fact.at.unix).or_default().push(fact);
        }
    }
}
