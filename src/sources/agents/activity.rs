//! What a session is doing now, from the end of its transcript.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Agent;
use super::reader::parse;
use super::record::{Parsed, Record, Signal};
use crate::fatigue::Act;
use crate::os::files;
use crate::os::lines::Position;
use crate::time::UnixTime;

/// Longer than the longest line that real transcripts usually have.
const TAIL_BYTES: u64 = 2 << 20;

/// What an agent's process last told its status line about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub agent: String,
    pub transcript: PathBuf,
    pub folder: Option<PathBuf>,
    pub model: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doing {
    Thinking,
    /// A command or an edit has been asked for: it is running, or it awaits permission.
    Calling,
    Waiting,
    Nothing,
}

#[derive(Default)]
pub struct Activity {
    position: Position,
    pub latest: Option<(Doing, UnixTime)>,
    /// When the person last set it going.
    pub asked_at: Option<UnixTime>,
}

impl Activity {
    pub fn follow(&mut self, agent: &dyn Agent, transcript: &Path) -> io::Result<()> {
        let (file, metadata) = files::open(transcript)?;
        let tail = metadata.len().saturating_sub(TAIL_BYTES)..=metadata.len();
        let mut position = self.position;
        if !tail.contains(&position.offset) {
            position.offset = *tail.start();
        }
        position.scan(&file, None, |line| self.take(parse(agent, line)))?;
        self.position = position;
        Ok(())
    }

    fn take(&mut self, parsed: Parsed) -> bool {
        let Parsed::Record(record) = parsed else { return false };
        self.note(&record);
        true
    }

    fn note(&mut self, record: &Record) {
        let Some(time) = record.time else { return };
        let has = |wanted: fn(&Signal) -> bool| record.signals.iter().any(|(_, it)| wanted(it));
        let doing = match record.stop {
            _ if has(|it| *it == Signal::Interruption) => Doing::Nothing,
            Some(doing) => doing,
            None if has(|it| matches!(it, Signal::Ran { .. } | Signal::Edited(_))) => {
                Doing::Calling
            }
            None if has(|it| matches!(it, Signal::Act(_))) => Doing::Thinking,
            None => return,
        };
        if has(|it| *it == Signal::Act(Act::Turn)) {
            self.asked_at = Some(time);
        }
        self.latest = Some((doing, time));
    }
}
