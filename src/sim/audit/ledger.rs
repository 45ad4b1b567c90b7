//! What the simulated person really did, and what of it the bird has been told.

use std::collections::{BTreeMap, BTreeSet};

use super::claims::{self, Claim};
use crate::sim::call::{Call, Ending};
use crate::sim::client::Client::{self, Claude, Codex, Copilot, Gemini, Opencode, Pi};
use crate::sim::scenario::SessionVerb;
use crate::time::{DAY, Seconds, Stamp, UnixTime, Zone};

/// Of a transcript's work, only the first in each slot this long is reported.
const WORK_SLOT: Seconds = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FactKind {
    Command {
        characters: usize,
        typed_into_for: Seconds,
    },
    Turn,
    Touch,
    Here,
    Call,
    Work,
    Error,
    Rep,
    Reset,
    /// The start of a time that the person says was rest.
    Rest,
}

#[derive(Clone, Copy)]
pub struct Fact {
    pub at: Stamp,
    pub what: FactKind,
    /// The transcript that told of it.
    pub session: Option<u64>,
    /// The same in every copy that a fork makes.
    pub serial: u64,
    /// It happened over ssh.
    pub is_remote: bool,
}

#[derive(Clone, Default)]
struct Session {
    id: u64,
    transcript: Vec<Fact>,
    read: usize,
    last_command: Option<String>,
    last_work_slot: Option<i64>,
    keeps_no_file: bool,
    /// Whether a person drives the session. It is None until a prompt shows that.
    is_a_persons: Option<bool>,
    /// Gemini tells of no refusal, so the next call in that turn passes for the one asked about.
    has_a_request_open: bool,
}

impl Session {
    fn facts_of(&mut self, verb: &SessionVerb, client: Client) -> Vec<FactKind> {
        let SessionVerb::Tool(Call { ending, .. }) = verb else {
            self.has_a_request_open &= !matches!(verb, SessionVerb::Ask(_));
            return match (verb, client) {
                (SessionVerb::Ask(_), _) => vec![FactKind::Turn, FactKind::Work],
                (SessionVerb::Answer | SessionVerb::Nudge(_), _) => vec![FactKind::Work],
                (SessionVerb::Clear, Claude) => vec![FactKind::Turn],
                (SessionVerb::Interrupt, _) if client != Gemini => vec![FactKind::Touch],
                _ => vec![],
            };
        };
        let mut whats = match (ending, client) {
            (Ending::Refused, Gemini) => {
                self.has_a_request_open = true;
                return vec![];
            }
            (Ending::Refused, Codex | Pi) => vec![FactKind::Touch],
            (Ending::Succeeds, _) | (Ending::Approved, Pi) => vec![FactKind::Work],
            (Ending::Fails, _) => vec![FactKind::Work, FactKind::Error],
            (Ending::Approved | Ending::Refused, _) => vec![FactKind::Work, FactKind::Touch],
        };
        whats.extend(std::mem::take(&mut self.has_a_request_open).then_some(FactKind::Touch));
        whats
    }
}

#[derive(Default)]
pub struct Ledger {
    /// The reported facts by second, and within a second in the order of arrival.
    reported: BTreeMap<UnixTime, Vec<Fact>>,
    sessions: BTreeMap<String, Session>,
    serial: u64,
    /// The corrections that have not been undone, in the order in which they were made.
    claims: Vec<Claim>,
    /// The serials of those that were taken back.
    undone: BTreeSet<u64>,
    is_remote: bool,
    /// The peaks, by date, of days of which nothing else is known.
    pub peaks: BTreeMap<i64, i64>,
}

impl FactKind {
    pub fn is_human(self) -> bool {
        matches!(self, Self::Command { .. } | Self::Turn | Self::Touch | Self::Here | Self::Call)
    }
}

impl Fact {
    /// When the person was last known to be busy with this fact.
    pub fn busy_until(&self) -> UnixTime {
        match self.what {
            FactKind::Command { typed_into_for, .. } => self.at.unix + typed_into_for,
            _ => self.at.unix,
        }
    }
}

impl Ledger {
    /// Notes something that happened outside any session, and so is reported at once.
    pub fn tell(&mut self, at: Stamp, what: FactKind) {
        let fact =
            Fact { at, what, session: None, serial: self.next_serial(), is_remote: self.is_remote };
        self.reported.entry(at.unix).or_default().push(fact);
    }

    /// Notes a fact of a kind that is stored at most once a second.
    pub fn tell_once(&mut self, at: Stamp, what: FactKind) {
        let mut known = self.reported.get(&at.unix).into_iter().flatten();
        if !known.any(|it| it.what == what && it.session.is_none()) {
            self.tell(at, what);
        }
    }

    pub fn of_machine(number: u64, is_remote: bool) -> Self {
        Self { serial: number << 32, is_remote, ..Self::default() }
    }

    pub fn claim(&mut self, [start, end]: [Stamp; 2], what: FactKind, made: UnixTime) {
        if what == FactKind::Reset {
            self.tell(start, what);
        } else {
            self.next_serial();
        }
        self.claims.push(Claim {
            serial: self.serial,
            made,
            is_remote: self.is_remote,
            start,
            end: end.unix,
            what,
        });
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.claims.pop().map(|claim| claim.serial));
    }

    /// Takes in what another machine has been told.
    pub fn merge(&mut self, other: &Self) {
        for (&time, facts) in &other.reported {
            let known = self.reported.entry(time).or_default();
            for fact in facts {
                let is_the_same = |it: &Fact| {
                    it.session == fact.session
                        && (it.serial == fact.serial
                            || it.what == fact.what && matches!(it.what, FactKind::Call))
                };
                if !known.iter().any(is_the_same) {
                    known.push(*fact);
                }
            }
        }
        self.undone.extend(&other.undone);
        self.claims.extend(&other.claims);
        self.claims.retain(|claim| !self.undone.contains(&claim.serial));
        self.claims.sort_by_key(|claim| (claim.made, claim.serial));
        self.claims.dedup_by_key(|claim| claim.serial);
        self.peaks.extend(&other.peaks);
    }

    /// Over ssh, that is the zone of the latest other fact of the past week.
    pub fn in_the_persons_zone(&self, now: Stamp) -> Stamp {
        let facts = if self.is_remote { self.facts_until(now.unix) } else { Vec::new() };
        rezoned(now, facts.iter().rfind(|fact| !fact.is_remote).map(|fact| fact.at))
    }

    pub fn fork(&mut self, from: &str, to: &str) {
        let parent = self.sessions.get(from).cloned().unwrap_or_default();
        let fork = Session { id: self.next_serial(), read: 0, ..parent };
        self.sessions.insert(to.into(), fork);
    }

    pub fn in_session(&mut self, name: &str, client: Client, verb: &SessionVerb, at: Stamp) {
        let mut session = match self.sessions.remove(name) {
            Some(session) if !matches!(verb, SessionVerb::Clear) => session,
            _ => Session { id: self.next_serial(), ..Session::default() },
        };
        session.keeps_no_file = matches!(client, Gemini | Opencode | Pi);
        match (verb, client) {
            (SessionVerb::Ask(_), _) => session.is_a_persons = Some(true),
            // In these a nudge looks like a script's prompt, until a person has typed.
            (SessionVerb::Nudge(_), Codex | Gemini | Opencode) => {
                session.is_a_persons.get_or_insert(false);
            }
            _ => {}
        }
        if session.is_a_persons == Some(false) {
            self.sessions.insert(name.into(), session);
            return;
        }
        let mut whats = session.facts_of(verb, client);
        if let SessionVerb::Tool(call) = verb {
            // Only these two tell of a call before it has run.
            let is_told = call.ending != Ending::Refused || matches!(client, Claude | Copilot);
            if is_told && call.is_a_command() {
                let last_command = session.last_command.replace(call.argument.clone());
                if last_command.as_ref() == Some(&call.argument) {
                    whats.push(FactKind::Rep);
                }
            } else if is_told && call.is_an_edit() && !(client == Codex && call.fails()) {
                session.last_command = None;
            }
        }
        let slot = at.unix / WORK_SLOT;
        for what in whats {
            if what != FactKind::Work || session.last_work_slot.replace(slot) != Some(slot) {
                let serial = self.next_serial();
                session.transcript.push(Fact {
                    at,
                    what,
                    session: None,
                    serial,
                    is_remote: self.is_remote,
                });
            }
        }
        self.sessions.insert(name.into(), session);
    }

    /// A session that keeps no file is remembered only by its cursor.
    pub fn lose_the_cursors(&mut self) {
        for session in self.sessions.values_mut().filter(|it| it.keeps_no_file) {
            (session.last_command, session.last_work_slot, session.has_a_request_open) =
                (None, None, false);
            session.is_a_persons = None;
        }
    }

    pub fn refresh(&mut self, name: &str, zone: &Zone) {
        let session = self.sessions.entry(name.into()).or_default();
        for &fact in &session.transcript[session.read..] {
            let fact = Fact { session: Some(session.id), at: zone.stamp(fact.at.unix), ..fact };
            self.reported.entry(fact.at.unix).or_default().push(fact);
        }
        session.read = session.transcript.len();
    }

    pub fn has_facts_after(&self, time: UnixTime, within: Seconds) -> bool {
        self.reported.range(time + 1..=time + within).next().is_some()
    }

    /// Every fact up to `now`, in order, with the corrections applied.
    pub fn facts_until(&self, now: UnixTime) -> Vec<Fact> {
        let reported = self.reported.range(..=now).flat_map(|(_, facts)| facts).copied();
        let standing = reported.filter(|fact| !self.undone.contains(&fact.serial));
        let mut facts = claims::applied(&self.claims, standing);
        facts.retain(|fact| fact.at.unix <= now);
        let mut last_local = None;
        for second in facts.chunk_by_mut(|a, b| a.at.unix == b.at.unix) {
            last_local = second
                .iter()
                .filter(|fact| !fact.is_remote)
                .map(|fact| fact.at)
                .max()
                .or(last_local);
            second.iter_mut().for_each(|fact| fact.at = rezoned(fact.at, last_local));
        }
        facts
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}

fn rezoned(at: Stamp, last_local: Option<Stamp>) -> Stamp {
    last_local
        .filter(|local| at.unix - local.unix <= 7 * DAY)
        .map_or(at, |local| Stamp { unix: at.unix, ..local })
}
