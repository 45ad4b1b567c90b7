//! What a session is doing now, judged from its latest entries.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::reader::parse;
use super::transcript_entry::{Parsed, Signal, TURN, TranscriptEntry};
use super::{ParserState, Transcripts};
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
    /// When the person last sent a prompt.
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
        let Parsed::Entry(entry) = parsed else { return false };
        self.note(&entry);
        true
    }

    pub(super) fn note(&mut self, entry: &TranscriptEntry) {
        let Some(time) = entry.time else { return };
        let has =
            |wanted: fn(&Signal) -> bool| entry.signals.iter().any(|(_, signal)| wanted(signal));
        let doing = match entry.stop {
            _ if has(|signal| *signal == Signal::Interruption) => Doing::Nothing,
            Some(doing) => doing,
            None if has(|signal| matches!(signal, Signal::WentAhead | Signal::Replied(_))) => {
                Doing::Thinking
            }
            None if has(|signal| matches!(signal, Signal::Ran { .. } | Signal::Edited(_))) => {
                Doing::Calling
            }
            None if has(|signal| matches!(signal, Signal::Event(_))) => Doing::Thinking,
            None => return,
        };
        if has(|signal| *signal == TURN) {
            self.asked_at = Some(time);
        }
        self.latest = Some((doing, time));
    }
}
