//! The one loop over a transcript, which serves the hooks, import, `inspect` and the aviary.
//!
//! It turns a session's entries into findings. It drops entries that it has seen before, and those
//! that come while no person attends the session.

use std::fs::File;
use std::io;
use std::path::Path;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::finding::{Finding, Origin};
use super::json::Document;
use super::run::Run;
use super::seen::{Seen, SeenBefore};
use super::transcript_entry::{Parsed, Signal, TOUCH, TranscriptEntry, WORK};
use super::{ParseEntry, ParserState};
use crate::hash::hash;
use crate::hours::AgentEventKind;
use crate::os::lines::{Line, Position, Stopped};
use crate::os::{Deadline, files};
use crate::time::UnixTime;

/// A reply within this many milliseconds came from a setting, since no person is that quick.
const QUICKER_THAN_A_PERSON: i64 = 200;

/// Takes what a reader finds. Each use of a transcript has a listener of its own.
pub(super) trait Listener {
    /// Sees each line before its findings, even a copy or a line that is not the person's.
    fn on_line(&mut self, _parsed: &Parsed, _is_attended: bool) {}

    /// Takes each finding, in the session's order.
    fn on_finding(&mut self, _finding: Finding) {}
}

/// Says which file to read, and how.
#[derive(Clone, Copy)]
pub(super) struct Scan<'a> {
    pub file: &'a File,
    pub parse_entry: ParseEntry,
    /// If there are any, a line that has none of them is passed over without being parsed.
    pub keywords: &'a [&'a str],
    pub deadline: Option<Deadline>,
}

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
    #[serde(rename = "is_a_subagent")]
    is_subagent: bool,
    #[serde(rename = "has_had_a_person")]
    has_had_person: bool,
    parser: ParserState,
    #[serde(rename = "a_model_approves")]
    model_approves: bool,
    /// The agent has asked for permission, and nothing has shown an answer yet.
    pub is_asking: bool,
    asked_at: Option<i64>,
    #[serde(skip)]
    pub(super) run: Run,
}

impl Reader {
    /// Drops the times before `time`.
    pub(super) fn forget_before(&mut self, time: UnixTime) {
        self.seen.forget_before(time);
        self.parser.codex.forget_before(time);
        self.asked_at.take_if(|milliseconds| *milliseconds < time * 1000);
    }

    /// Reads a transcript from its first line, for a caller that has only the file to judge by.
    pub(super) fn read_file(
        mut self,
        path: &Path,
        parse_entry: ParseEntry,
        deadline: Option<Deadline>,
        listener: &mut dyn Listener,
    ) -> io::Result<()> {
        let (file, _) = files::open(path)?;
        let scan = Scan { file: &file, parse_entry, keywords: &[], deadline };
        self.read_lines(scan, &mut Position::default(), listener)?;
        self.run.settle(Origin::Script, listener);
        Ok(())
    }

    /// Reads the lines from `position` on, and moves it past them.
    ///
    /// The findings of a run that is still in doubt are held until the caller settles `run`.
    pub(super) fn read_lines(
        &mut self,
        scan: Scan,
        position: &mut Position,
        listener: &mut dyn Listener,
    ) -> io::Result<Stopped> {
        let keywords: Vec<Finder> = scan.keywords.iter().map(Finder::new).collect();
        position.scan(scan.file, scan.deadline, |line| {
            if !keywords.is_empty() && !has_keyword(&line, &keywords) {
                return false;
            }
            let parsed = parse(scan.parse_entry, line, &mut self.parser);
            let is_readable = !matches!(parsed, Parsed::Unreadable);
            self.read(parsed, listener);
            is_readable
        })
    }

    /// Reads one line of a file, or the one entry that a hook brings.
    pub(super) fn read(&mut self, parsed: Parsed, listener: &mut dyn Listener) {
        listener.on_line(&parsed, !self.is_unattended);
        let Parsed::Entry(entry) = parsed else { return };
        self.run.follow(&entry, listener);

        let TranscriptEntry { time, id, signals, is_rewritten, .. } = entry;
        let Some(time) = time else { return };
        // Plain work is most of a transcript, and repeating it is harmless, so it needs no id.
        let is_plain_work = signals.iter().all(|(_, signal)| *signal == WORK);
        let entry_id = if is_plain_work { None } else { id };
        let seen_before = entry_id.map_or(SeenBefore::First, |id| self.seen.check(time, id));
        for (block, signal) in signals {
            self.follow_attendance(&signal);
            if !self.is_unattended {
                let origin = Origin::Person;
                let finding = Finding { time, signal, entry_id, is_rewritten, block, origin };
                self.report(finding, seen_before, listener);
            }
        }
    }

    /// Passes a finding on, after any that it implies, unless it is a copy.
    fn report(&mut self, finding: Finding, seen_before: SeenBefore, listener: &mut dyn Listener) {
        match (seen_before, &finding.signal) {
            // `Finding::event` keeps the first work in every 20 seconds. If a copy were dropped here,
            // later work would take its place and be stored as new.
            (SeenBefore::Again, &WORK) => self.run.pass(finding, listener),
            (SeenBefore::Again, _) => self.lost_track = false,
            // An event is safe to report when unsure, since `hours` drops a copy by its id. A
            // command is not, since a copy would look like the agent repeating itself.
            (_, Signal::Event(act)) => {
                if matches!(act, AgentEventKind::Turn | AgentEventKind::Touch) {
                    self.is_asking = false;
                }
                self.run.pass(finding, listener);
            }
            (SeenBefore::Unsure, _) => self.lost_track = true,
            (SeenBefore::First, signal) => {
                if self.is_repeat(signal) {
                    let repeat = Signal::Event(AgentEventKind::Repeat);
                    self.run.pass(Finding { signal: repeat, ..finding }, listener);
                }
                if self.is_decision(signal) {
                    self.run.pass(Finding { signal: TOUCH, ..finding }, listener);
                }
                self.run.pass(finding, listener);
            }
        }
    }

    fn follow_attendance(&mut self, signal: &Signal) {
        match *signal {
            Signal::Subagent => self.is_subagent = true,
            Signal::Attended(is_attended) => {
                self.is_unattended = !is_attended;
                self.has_had_person |= is_attended;
            }
            Signal::Untyped if !self.has_had_person => self.is_unattended = true,
            _ => {}
        }
        self.is_unattended |= self.is_subagent;
    }

    /// Returns whether this signal shows that the person answered a request for permission. Some
    /// agents report the request and never the answer.
    fn is_decision(&mut self, signal: &Signal) -> bool {
        match *signal {
            Signal::PersonApproves(person_approves) => {
                self.model_approves = !person_approves;
                false
            }
            Signal::Asks(at) => {
                self.is_asking = !self.model_approves;
                self.asked_at = at;
                false
            }
            Signal::WentAhead => std::mem::take(&mut self.is_asking),
            Signal::Replied(at) => {
                self.is_asking = false;
                self.asked_at.is_none_or(|asked| at.saturating_sub(asked) > QUICKER_THAN_A_PERSON)
            }
            _ => false,
        }
    }

    /// Returns whether the agent has run the same command twice with no edit between.
    fn is_repeat(&mut self, signal: &Signal) -> bool {
        match *signal {
            Signal::Ran { command, .. } => {
                let previous = self.last_command.replace(command);
                let had_lost_track = std::mem::take(&mut self.lost_track);
                previous == Some(command) && !had_lost_track
            }
            Signal::Edited(_) => {
                self.last_command = None;
                false
            }
            _ => false,
        }
    }
}

fn has_keyword(line: &Line, keywords: &[Finder]) -> bool {
    let Line::Bytes { bytes, .. } = line else { return false };
    keywords.iter().any(|keyword| keyword.find(bytes).is_some())
}

/// Parses one line. An entry with no id of its own gets one from its text and its place in the
/// file.
pub(super) fn parse(parse_entry: ParseEntry, line: Line, state: &mut ParserState) -> Parsed {
    let Line::Bytes { bytes, offset } = line else { return Parsed::Unreadable };
    let text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    let text = text.trim_ascii();
    if text.is_empty() {
        return Parsed::Irrelevant;
    }
    let Some(document) = Document::parse(text) else { return Parsed::Unreadable };
    let mut parsed = parse_entry(document.root(), state);
    if let Parsed::Entry(entry) = &mut parsed {
        entry.id.get_or_insert_with(|| hash(&[text.as_bytes(), &offset.to_le_bytes()]));
    }
    parsed
}
