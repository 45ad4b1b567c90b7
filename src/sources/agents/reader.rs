//! Turns records into findings, with the memory that takes: what was seen, and the last command.

use serde::{Deserialize, Serialize};

use super::json::Document;
use super::seen::{Seen, SeenBefore};
use super::transcript_entry::{Parsed, Signal, TOUCH, TranscriptEntry};
use super::{ParserState, Transcripts};
use crate::fatigue::{AgentEventKind, EventId};
use crate::hash::hash;
use crate::os::lines::Line;
use crate::time::UnixTime;

/// A reply that comes within this many milliseconds was made by a setting.
const QUICKER_THAN_A_PERSON: i64 = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reader {
    pub seen: Seen,
    /// The hash of the last shell command, until a file is edited.
    last_command: Option<u64>,
    /// Entries too old to place have come since. If known ones follow them, they were repeats too.
    lost_track: bool,
    pub is_unattended: bool,
    is_a_subagent: bool,
    has_had_a_person: bool,
    pub(super) parser: ParserState,
    a_model_approves: bool,
    /// It has asked for permission, and nothing has shown an answer.
    pub is_asking: bool,
    asked_at: Option<i64>,
}

pub struct Finding {
    pub time: UnixTime,
    pub signal: Signal,
    entry: Option<u64>,
    block: usize,
}

impl Finding {
    /// The same in every copy of the entry: its id, the block and the kind of event.
    pub fn event_id(&self, act: AgentEventKind) -> Option<EventId> {
        if act == AgentEventKind::Work {
            return None;
        }
        let block = (self.block as u64).to_le_bytes();
        let id = hash(&[&self.entry?.to_le_bytes(), &block, &[act as u8]]);
        EventId::new(id.max(1))
    }
}

/// A record with no id of its own is known by its text and its place in the file.
pub(super) fn parse(format: Transcripts, line: Line, state: &mut ParserState) -> Parsed {
    let Line::Bytes { bytes, offset } = line else { return Parsed::Unreadable };
    let json = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    let by_place = || hash(&[json.trim_ascii().as_bytes(), &offset.to_le_bytes()]);
    match Document::parse(&json).map_or(Parsed::Unreadable, |it| (format.record)(it.root(), state))
    {
        Parsed::TranscriptEntry(record) => Parsed::TranscriptEntry(TranscriptEntry {
            id: Some(record.id.unwrap_or_else(by_place)),
            ..record
        }),
        _ if json.trim_ascii().is_empty() => Parsed::Irrelevant,
        other => other,
    }
}

impl Reader {
    /// Records come in the session's order, from a file or one at a time.
    pub fn read(
        &mut self,
        TranscriptEntry { time, id, signals, .. }: TranscriptEntry,
        mut found: impl FnMut(Finding),
    ) {
        let Some(time) = time else { return };
        // Plain work is most of a transcript, and repeating it is harmless, so it needs no id.
        let is_plain_work = signals
            .iter()
            .all(|(_, signal)| *signal == Signal::AgentEventKind(AgentEventKind::Work));
        let entry = if is_plain_work { None } else { id };
        let sighting = entry.map_or(SeenBefore::First, |id| self.seen.sight(time, id));
        for (block, signal) in signals {
            self.follow_attendance(&signal);
            if self.is_unattended {
                continue;
            }
            let mut report = |signal| found(Finding { time, signal, entry, block });
            match (sighting, &signal) {
                // Work is thinned by what came before it, so a repeat has to be thinned alike.
                (SeenBefore::Again, Signal::AgentEventKind(AgentEventKind::Work)) => report(signal),
                (SeenBefore::Again, _) => self.lost_track = false,
                // The fold drops a repeated act by its id, but nothing could undo a false rep.
                (_, Signal::AgentEventKind(act)) => {
                    self.is_asking &= !matches!(act, AgentEventKind::Turn | AgentEventKind::Touch);
                    report(signal);
                }
                (SeenBefore::Unsure, _) => self.lost_track = true,
                (SeenBefore::First, _) => {
                    if self.is_a_rep(&signal) {
                        report(Signal::AgentEventKind(AgentEventKind::Repeat));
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

    /// Some agents tell of a request, and never of the person who granted it.
    fn is_a_decision(&mut self, signal: &Signal) -> bool {
        match *signal {
            Signal::PersonApproves(does) => self.a_model_approves = !does,
            Signal::Asks(at) => (self.is_asking, self.asked_at) = (!self.a_model_approves, at),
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

    fn is_a_rep(&mut self, signal: &Signal) -> bool {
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
