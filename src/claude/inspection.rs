//! What a whole transcript holds, unfaded and uncapped.

use std::io;
use std::path::Path;

use serde::Serialize;

use super::reader::Reader;
use super::signal::Signal;
use crate::fatigue::Act;
use crate::files;
use crate::lines::Position;
use crate::world::Deadline;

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
    pub fn of(path: &Path, deadline: Option<Deadline>) -> io::Result<Self> {
        let (file, _) = files::open(path)?;
        let mut inspection = Self::default();
        let mut reader = Reader::default();
        Position::default().scan(&file, deadline, |line| {
            let readable = reader.read(line, |finding| inspection.count(finding.signal));
            inspection.skipped_lines += u64::from(!readable);
            inspection.lines += 1;
            readable
        })?;
        (inspection.answers, inspection.undated_answers) = (reader.answers, reader.undated_answers);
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
