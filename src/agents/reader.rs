//! Turns a session's entries into findings. It drops entries that it has seen before, and those
//! that come while no person attends the session.

use serde::{Deserialize, Serialize};

use super::json::Document;
use super::seen::{Seen, SeenBefore};
use super::transcript_entry::{Parsed, Signal, TOUCH, TranscriptEntry, WORK};
use super::{ParserState, Transcripts};
use crate::hash::hash;
use crate::hours::{AgentEventKind, AgentName, EventId, Kind, SessionId};
use crate::os::lines::Line;
use crate::time::{Seconds, UnixTime};

/// A reply within this many milliseconds came from a setting, since no person is that quick.
const QUICKER_THAN_A_PERSON: i64 = 200;
/// Only the earliest work in each slot of this length is kept, so that the journal stays small.
const WORK_SLOT: Seconds = 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reader {
    pub seen: Seen,
    /// The hash of the last shell command, until a file is edited.
    last_command: Option<u64>,
    /// Entries too old to check against `seen` have come since `last_command`, so it may be stale.
    /// A known entry after them shows that they were copies, and clears this.
    lost_track: bool,
    pub is_unattended: bool,
    is_a_subagent: bool,
    has_had_a_person: bool,
    pub(super) parser: ParserState,
    a_model_approves: bool,
    /// The agent has asked for permission, and nothing has shown an answer yet.
    pub is_asking: bool,
    asked_at: Option<i64>,
}

/// A signal that counts, with its time and where in the transcript it came from.
pub struct Finding {
    pub time: UnixTime,
    pub signal: Signal,
    entry_id: Option<u64>,
    block: usize,
}

impl Finding {
    /// The journal's event for this finding, if it makes one. `last_work` is the time of the last
    /// work that did, and is kept up to date.
    pub fn event(
        &self,
        session: SessionId,
        agent: AgentName,
        last_work: &mut Option<UnixTime>,
    ) -> Option<Kind> {
        let Signal::Event(act) = self.signal else { return None };
        if act != AgentEventKind::Work {
            return Some(Kind::Session { act, session, id: self.event_id(act), agent });
        }
        let covers_it = |last| last <= self.time && last / WORK_SLOT == self.time / WORK_SLOT;
        if last_work.is_some_and(covers_it) {
            return None;
        }
        *last_work = Some(self.time);
        Some(Kind::Session { act, session, id: None, agent })
    }

    /// An id that is the same in every copy of the entry, so that the event counts only once.
    fn event_id(&self, act: AgentEventKind) -> Option<EventId> {
        let block = (self.block as u64).to_le_bytes();
        let id = hash(&[&self.entry_id?.to_le_bytes(), &block, &[act as u8]]);
        EventId::new(id.max(1))
    }
}

/// Parses one line. An entry with no id of its own gets one from its text and its place in the
/// file.
pub(super) fn parse(format: Transcripts, line: Line, state: &mut ParserState) -> Parsed {
    let Line::Bytes { bytes, offset } = line else { return Parsed::Unreadable };
    let json = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    let by_place = || hash(&[json.trim_ascii().as_bytes(), &offset.to_le_bytes()]);
    let parse_entry = |document: Document| (format.parse_entry)(document.root(), state);
    match Document::parse(&json).map_or(Parsed::Unreadable, parse_entry) {
        Parsed::Entry(mut entry) => {
            entry.id.get_or_insert_with(by_place);
            Parsed::Entry(entry)
        }
        _ if json.trim_ascii().is_empty() => Parsed::Irrelevant,
        other => other,
    }
}

impl Reader {
    /// Reads one entry. Entries must come in the session's order, whether from a file or a hook.
    pub fn read(&mut self, entry: TranscriptEntry, mut on_finding: impl FnMut(Finding)) {
        let TranscriptEntry { time, id, signals, .. } = entry;
        let Some(time) = time else { return };
        // Plain work is most of a transcript, and repeating it is harmless, so it needs no id.
        let is_plain_work = signals.iter().all(|(_, signal)| *signal == WORK);
        let entry_id = if is_plain_work { None } else { id };
        let seen_before = entry_id.map_or(SeenBefore::First, |id| self.seen.check(time, id));
        for (block, signal) in signals {
            self.follow_attendance(&signal);
            if self.is_unattended {
                continue;
            }
            let mut report = |signal| on_finding(Finding { time, signal, entry_id, block });
            match (seen_before, &signal) {
                // Which work is kept depends on the work before it, so a copy must be reported too.
                (SeenBefore::Again, Signal::Event(AgentEventKind::Work)) => report(signal),
                (SeenBefore::Again, _) => self.lost_track = false,
                // An event is safe to report when unsure, since the fold drops a copy by its id. A
                // command is not, since a copy would look like the agent repeating itself.
                (_, Signal::Event(act)) => {
                    self.is_asking &= !matches!(act, AgentEventKind::Turn | AgentEventKind::Touch);
                    report(signal);
                }
                (SeenBefore::Unsure, _) => self.lost_track = true,
                (SeenBefore::First, _) => {
                    if self.is_a_repeat(&signal) {
                        report(Signal::Event(AgentEventKind::Repeat));
                    }
                    if self.is_a_decision(&signal) {
                        report(TOUCH);
                    }
                    report(signal);
                }
            }
        }
    }

    fn follow_attendance(&mut self, signal: &Signal) {
        match *signal {
            Signal::Subagent => self.is_a_subagent = true,
            Signal::Attended(is_attended) => {
                self.is_unattended = !is_attended;
                self.has_had_a_person |= is_attended;
            }
            Signal::Untyped => self.is_unattended |= !self.has_had_a_person,
            _ => {}
        }
        self.is_unattended |= self.is_a_subagent;
    }

    /// Whether this signal shows that the person answered a request for permission. Some agents
    /// report the request and never the answer.
    fn is_a_decision(&mut self, signal: &Signal) -> bool {
        match *signal {
            Signal::PersonApproves(does) => self.a_model_approves = !does,
            Signal::Asks(at) => {
                self.is_asking = !self.a_model_approves;
                self.asked_at = at;
            }
            Signal::WentAhead => return std::mem::take(&mut self.is_asking),
            Signal::Replied(at) => {
                self.is_asking = false;
                return self
                    .asked_at
                    .is_none_or(|asked| at.saturating_sub(asked) > QUICKER_THAN_A_PERSON);
            }
            _ => {}
        }
        false
    }

    /// Whether the agent has run the same command twice with no edit between.
    fn is_a_repeat(&mut self, signal: &Signal) -> bool {
        match *signal {
            Signal::Ran { command, .. } => {
                let is_the_same = self.last_command.replace(command) == Some(command);
                return !std::mem::take(&mut self.lost_track) && is_the_same;
            }
            Signal::Edited(_) => self.last_command = None,
            _ => {}
        }
        false
    }
}
