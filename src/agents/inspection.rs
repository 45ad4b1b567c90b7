//! Counts what a whole transcript holds, for `canary inspect` and `canary doctor`.

use std::io;
use std::path::Path;

use serde::Serialize;

use super::json::Document;
use super::reader::{Reader, parse};
use super::transcript_entry::{Parsed, Signal};
use super::{AGENTS, Transcripts, author_of};
use crate::hours::AgentEventKind;
use crate::os::lines::{Position, fetch};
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
}

impl Inspection {
    /// Inspects a transcript of any agent. Its first lines tell which one wrote it.
    pub fn of_any(path: &Path) -> io::Result<Self> {
        let (file, metadata) = files::open(path)?;
        let start = fetch(&file, 0..metadata.len().min(FIRST_BYTES))?;
        let start = encoding_rs::UTF_8.decode_with_bom_removal(&start).0;
        let author = start.lines().find_map(Document::parse).map(|first| author_of(first.root()));
        let format = author.unwrap_or(AGENTS[0]).transcripts();
        Self::of(format.ok_or(io::Error::other("that agent keeps no transcript"))?, path, None)
    }

    pub fn of(format: Transcripts, path: &Path, deadline: Option<Deadline>) -> io::Result<Self> {
        let mut inspection = Self::default();
        let mut reader = Reader::default();
        Position::default().scan(&files::open(path)?.0, deadline, |line| {
            inspection.lines += 1;
            match parse(format, line, &mut reader.parser) {
                Parsed::Entry(entry) => {
                    let is_an_answer = entry.is_an_answer && !reader.is_unattended;
                    inspection.answers += u64::from(is_an_answer && entry.time.is_some());
                    inspection.undated_answers += u64::from(is_an_answer && entry.time.is_none());
                    reader.read(entry, |finding| inspection.count(finding.signal));
                }
                Parsed::Irrelevant => {}
                Parsed::Unreadable => inspection.skipped_lines += 1,
            }
            true
        })?;
        Ok(inspection)
    }

    fn count(&mut self, signal: Signal) {
        match signal {
            Signal::Event(AgentEventKind::Turn) => self.turns += 1,
            Signal::Event(AgentEventKind::Error) => self.errors += 1,
            Signal::Event(AgentEventKind::Repeat) => self.reps += 1,
            Signal::Interruption => self.interruptions += 1,
            Signal::Compaction => self.compactions += 1,
            _ => {}
        }
    }
}
