//! What a whole transcript holds, unfaded and uncapped.

use std::io;
use std::path::Path;

use serde::Serialize;

use super::Agent;
use super::reader::{Reader, parse};
use super::record::{Parsed, Signal};
use crate::fatigue::Act;
use crate::os::lines::Position;
use crate::os::{Deadline, files};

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
    pub fn of(agent: &dyn Agent, path: &Path, deadline: Option<Deadline>) -> io::Result<Self> {
        let (mut inspection, mut reader) = (Self::default(), Reader::default());
        Position::default().scan(&files::open(path)?.0, deadline, |line| {
            inspection.lines += 1;
            match parse(agent, line) {
                Parsed::Record(record) => {
                    inspection.answers += u64::from(record.is_an_answer && record.time.is_some());
                    inspection.undated_answers +=
                        u64::from(record.is_an_answer && record.time.is_none());
                    reader.read(record, |finding| inspection.count(finding.signal));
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
            Signal::Act(Act::Turn) => self.turns += 1,
            Signal::Act(Act::Error) => self.errors += 1,
            Signal::Act(Act::Rep) => self.reps += 1,
            Signal::Interruption => self.interruptions += 1,
            Signal::Compaction => self.compactions += 1,
            _ => {}
        }
    }
}
