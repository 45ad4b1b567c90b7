//! Counts what a whole transcript holds, for `canary inspect` and `canary doctor`.

use std::io;
use std::path::Path;

use serde::Serialize;

use super::finding::{Finding, Origin};
use super::json::Document;
use super::reader::{Listener, Reader};
use super::transcript_entry::{Parsed, Signal, TURN};
use super::{DEFAULT_AGENT, Transcripts, author_of};
use crate::hours::AgentEventKind;
use crate::os::lines::fetch;
use crate::os::{Deadline, files};

const FIRST_BYTES: u64 = 256 << 10;

#[derive(Default, Serialize)]
pub struct Inspection {
    pub turns: u64,
    pub errors: u64,
    pub reps: u64,
    pub interruptions: u64,
    pub compactions: u64,
    pub skipped_lines: u64,
    /// The rest is for `doctor`, and no part of the JSON.
    #[serde(skip)]
    pub lines: u64,
    #[serde(skip)]
    pub answers: u64,
    #[serde(skip)]
    pub undated_answers: u64,
    /// These turns were in runs that were taken for a script's, and are not among `turns`.
    #[serde(skip)]
    pub scripted_turns: u64,
}

impl Inspection {
    /// Inspects a transcript of any agent. Its first lines tell which one wrote it.
    pub fn of_any(path: &Path) -> io::Result<Self> {
        let (file, metadata) = files::open(path)?;
        let start = fetch(&file, 0..metadata.len().min(FIRST_BYTES))?;
        let start = encoding_rs::UTF_8.decode_with_bom_removal(&start).0;
        let author = start.lines().find_map(Document::parse).map(|first| author_of(first.root()));
        let format = author.unwrap_or(DEFAULT_AGENT).transcripts();
        Self::of(format.ok_or(io::Error::other("that agent keeps no transcript"))?, path, None)
    }

    pub fn of(format: Transcripts, path: &Path, deadline: Option<Deadline>) -> io::Result<Self> {
        let mut inspection = Self::default();
        Reader::default().read_file(path, format.parse_entry, deadline, &mut inspection)?;
        Ok(inspection)
    }
}

impl Listener for Inspection {
    fn on_line(&mut self, parsed: &Parsed, is_attended: bool) {
        self.lines += 1;
        match parsed {
            Parsed::Entry(entry) if entry.is_answer && is_attended => match entry.time {
                Some(_) => self.answers += 1,
                None => self.undated_answers += 1,
            },
            Parsed::Entry(_) | Parsed::Irrelevant => {}
            Parsed::Unreadable => self.skipped_lines += 1,
        }
    }

    fn on_finding(&mut self, finding: Finding) {
        if finding.origin == Origin::Script {
            self.scripted_turns += u64::from(finding.signal == TURN);
            return;
        }
        match finding.signal {
            Signal::Event(AgentEventKind::Turn) => self.turns += 1,
            Signal::Event(AgentEventKind::Error) => self.errors += 1,
            Signal::Event(AgentEventKind::Repeat) => self.reps += 1,
            Signal::Interruption => self.interruptions += 1,
            Signal::Compaction => self.compactions += 1,
            _ => {}
        }
    }
}
