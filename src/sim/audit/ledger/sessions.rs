//! What each agent's session holds, and when the bird is told of it.

use super::{Fact, FactKind, Ledger};
use crate::sim::call::{Call, Ending};
use crate::sim::client::Client::{self, Claude, Codex, Copilot, Gemini, Opencode, Pi};
use crate::sim::scenario::SessionVerb;
use crate::time::{Seconds, Stamp, Zone};

/// Of a transcript's work, only the first in each slot this long is reported.
const WORK_SLOT: Seconds = 20;

#[derive(Clone, Default)]
pub struct Session {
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

impl Ledger {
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
            if fact.at.unix >= self.first_kept {
                self.reported.entry(fact.at.unix).or_default().push(fact);
            }
        }
        session.read = session.transcript.len();
    }
}
