//! What a session is doing now, from its latest records.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::reader::parse;
use super::transcript_entry::{Parsed, Signal, TranscriptEntry};
use super::{ParserState, Transcripts};
use crate::fatigue::AgentEventKind;
use crate::os::files;
use crate::os::lines::Position;
use crate::time::UnixTime;

/// Longer than the longest line that real transcripts usually have.
const TAIL_BYTES: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doing {
    Thinking,
    /// A command or an edit has been asked for: it is running, or it awaits permission.
    Calling,
    Waiting,
    Nothing,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    #[serde(skip)]
    position: Position,
    pub latest: Option<(Doing, UnixTime)>,
    /// When the person last set it going.
    pub asked_at: Option<UnixTime>,
}

impl Activity {
    pub fn follow(&mut self, format: Transcripts, transcript: &Path) -> io::Result<()> {
        let (file, metadata) = files::open(transcript)?;
        let tail = metadata.len().saturating_sub(TAIL_BYTES)..=metadata.len();
        let mut position = self.position;
        if !tail.contains(&position.offset) {
            position.offset = *tail.start();
        }
        let mut state = ParserState::default();
        position.scan(&file, None, |line| self.take(parse(format, line, &mut state)))?;
        self.position = position;
        Ok(())
    }

    fn take(&mut self, parsed: Parsed) -> bool {
        let Parsed::TranscriptEntry(record) = parsed else { return false };
        self.note(&record);
        true
    }

    pub(super) fn note(&mut self, record: &TranscriptEntry) {
        let Some(time) = record.time else { return };
        let has = |wanted: fn(&Signal) -> bool| record.signals.iter().any(|(_, it)| wanted(it));
        let doing = match record.stop {
            _ if has(|it| *it == Signal::Interruption) => Doing::Nothing,
            Some(doing) => doing,
            None if has(|it| matches!(it, Signal::WentAhead | Signal::Replied(_))) => {
                Doing::Thinking
            }
            None if has(|it| matches!(it, Signal::Ran { .. } | Signal::Edited(_))) => {
                Doing::Calling
            }
            None if has(|it| matches!(it, Signal::AgentEventKind(_))) => Doing::Thinking,
            None => return,
        };
        if has(|it| *it == Signal::AgentEventKind(AgentEventKind::Turn)) {
            self.asked_at = Some(time);
        }
        self.latest = Some((doing, time));
    }
}
