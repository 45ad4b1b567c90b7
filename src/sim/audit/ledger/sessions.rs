//! What each agent's session holds, and when the bird is told of it.

use super::{Fact, FactKind, Ledger};
use crate::sim::agents::{Call, Ending, Quirks, Refusal, SessionVerb};
use crate::time::{Seconds, Stamp, UnixTime, Zone};

/// Of a transcript's work, only the first in each slot this long is reported.
const WORK_SLOT: Seconds = 20;

#[derive(Clone, Default)]
pub struct Session {
    id: u64,
    transcript: Vec<Fact>,
    /// The bird has been told of this many of the transcript's facts.
    read: usize,
    refreshed_at: UnixTime,
    last_command: Option<String>,
    last_work_slot: Option<i64>,
    keeps_no_file: bool,
    driver: Driver,
    /// A refusal went untold, so the next call in that turn passes for the one asked about.
    has_open_request: bool,
}

/// Who drives a session, as far as its prompts have shown.
#[derive(Clone, Copy, Default, PartialEq)]
enum Driver {
    #[default]
    Unknown,
    Person,
    Script,
}

impl Session {
    /// Takes in a verb, and gives the kinds of fact that the bird should make of it.
    fn take(&mut self, verb: &SessionVerb, quirks: &Quirks) -> Vec<FactKind> {
        self.keeps_no_file = !quirks.has_transcript;
        self.note_driver(verb, quirks);
        if self.driver == Driver::Script {
            return Vec::new();
        }
        match verb {
            SessionVerb::Ask(_) => {
                self.has_open_request = false;
                vec![FactKind::Turn, FactKind::Work]
            }
            SessionVerb::Answer | SessionVerb::Nudge(_) => vec![FactKind::Work],
            SessionVerb::Clear if quirks.clear_is_turn => vec![FactKind::Turn],
            SessionVerb::Interrupt if quirks.tells_of_interrupt => vec![FactKind::Touch],
            SessionVerb::Tool(call) => {
                let mut kinds = self.take_ending(call.ending, quirks);
                let is_repeat = self.note_call(call, quirks);
                if is_repeat {
                    kinds.push(FactKind::Rep);
                }
                kinds
            }
            _ => Vec::new(),
        }
    }

    fn note_driver(&mut self, verb: &SessionVerb, quirks: &Quirks) {
        match verb {
            SessionVerb::Ask(_) => self.driver = Driver::Person,
            SessionVerb::Nudge(_)
                if quirks.nudge_looks_scripted && self.driver == Driver::Unknown =>
            {
                self.driver = Driver::Script;
            }
            _ => {}
        }
    }

    fn take_ending(&mut self, ending: Ending, quirks: &Quirks) -> Vec<FactKind> {
        let mut kinds = match (ending, quirks.refusal) {
            (Ending::Refused, Refusal::Untold) => {
                self.has_open_request = true;
                return Vec::new();
            }
            (Ending::Refused, Refusal::AsInterrupt) => vec![FactKind::Touch],
            (Ending::Refused, Refusal::AsResult) => vec![FactKind::Work, FactKind::Touch],
            (Ending::Approved, _) if quirks.asks_permission => {
                vec![FactKind::Work, FactKind::Touch]
            }
            (Ending::Approved | Ending::Succeeds, _) => vec![FactKind::Work],
            (Ending::Fails, _) => vec![FactKind::Work, FactKind::Error],
        };
        if self.has_open_request {
            self.has_open_request = false;
            kinds.push(FactKind::Touch);
        }
        kinds
    }

    /// Remembers the last command until an edit, and says whether this call repeats it.
    fn note_call(&mut self, call: &Call, quirks: &Quirks) -> bool {
        if call.ending == Ending::Refused && !quirks.tells_of_call_before_running {
            return false;
        }
        if call.is_command() {
            let last_command = self.last_command.replace(call.argument.clone());
            return last_command.as_ref() == Some(&call.argument);
        }
        if call.is_edit() && (quirks.tells_of_failed_edit || !call.fails()) {
            self.last_command = None;
        }
        false
    }
}

impl Ledger {
    pub fn fork(&mut self, from: &str, to: &str) {
        let parent = self.sessions.get(from).cloned().unwrap_or_default();
        let fork = Session { id: self.next_serial(), read: 0, ..parent };
        self.sessions.insert(to.into(), fork);
    }

    /// Notes what happened in a session. The bird is told of it at the next `refresh`.
    pub fn in_session(&mut self, name: &str, quirks: &Quirks, verb: &SessionVerb, at: Stamp) {
        let mut session = match self.sessions.remove(name) {
            Some(session) if !matches!(verb, SessionVerb::Clear) => session,
            _ => Session { id: self.next_serial(), ..Session::default() },
        };
        let slot = at.unix / WORK_SLOT;
        for kind in session.take(verb, quirks) {
            if kind == FactKind::Work {
                if session.last_work_slot == Some(slot) {
                    continue;
                }
                session.last_work_slot = Some(slot);
            }
            let serial = self.next_serial();
            session.transcript.push(Fact {
                at,
                kind,
                session: None,
                serial,
                is_remote: self.is_remote,
            });
        }
        self.sessions.insert(name.into(), session);
    }

    /// Forgets the state of each session that keeps no file, since only canary held that, unless
    /// it has been used from `time` on.
    pub fn lose_session_states_before(&mut self, time: UnixTime) {
        let sessions = self.sessions.values_mut().filter(|session| session.refreshed_at < time);
        for session in sessions.filter(|session| session.keeps_no_file) {
            session.last_command = None;
            session.last_work_slot = None;
            session.has_open_request = false;
            session.driver = Driver::Unknown;
        }
    }

    /// Tells the bird of the facts in a session that it has not read yet.
    pub fn refresh(&mut self, name: &str, zone: &Zone, now: UnixTime) {
        let session = self.sessions.entry(name.into()).or_default();
        session.refreshed_at = now;
        for &fact in &session.transcript[session.read..] {
            let fact = Fact { session: Some(session.id), at: zone.stamp(fact.at.unix), ..fact };
            if fact.at.unix >= self.first_kept {
                self.reported.entry(fact.at.unix).or_default().push(fact);
            }
        }
        session.read = session.transcript.len();
    }
}

#[cfg(test)]
mod tests {
    use super::FactKind::{Error, Touch, Work};
    use super::*;
    use crate::sim::agents::TWINS;

    fn quirks_of(agent: &str) -> &'static Quirks {
        &TWINS.iter().find(|twin| twin.name == agent).unwrap().quirks
    }

    #[test]
    fn an_ending_counts_as_its_agent_tells_it() {
        for (agent, ending, kinds) in [
            ("claude", Ending::Fails, &[Work, Error][..]),
            ("claude", Ending::Approved, &[Work, Touch]),
            ("pi", Ending::Approved, &[Work]),
            ("claude", Ending::Refused, &[Work, Touch]),
            ("codex", Ending::Refused, &[Touch]),
        ] {
            let found = Session::default().take_ending(ending, quirks_of(agent));
            assert_eq!(found, kinds, "{agent}, {ending:?}");
        }
    }

    #[test]
    fn the_call_after_an_untold_refusal_passes_for_an_approved_one() {
        let mut session = Session::default();
        let quirks = quirks_of("gemini");
        assert_eq!(session.take_ending(Ending::Refused, quirks), []);
        assert_eq!(session.take_ending(Ending::Succeeds, quirks), [Work, Touch]);
        assert_eq!(session.take_ending(Ending::Succeeds, quirks), [Work]);
    }
}
