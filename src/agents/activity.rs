//! What a session is doing now, judged from its latest entries.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Transcripts;
use super::reader::{Listener, Reader, Scan};
use super::transcript_entry::{Parsed, Signal, TURN, TranscriptEntry};
use crate::os::files;
use crate::os::lines::Position;
use crate::time::UnixTime;

/// Only this much of a transcript's end is read. Real transcripts seldom have a longer line.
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
    /// Reads what the end of a transcript has gained since the last call.
    pub fn follow(&mut self, format: Transcripts, transcript: &Path) -> io::Result<()> {
        let (file, metadata) = files::open(transcript)?;
        let tail = metadata.len().saturating_sub(TAIL_BYTES)..=metadata.len();
        let mut position = self.position;
        if !tail.contains(&position.offset) {
            position.offset = *tail.start();
        }
        let scan =
            Scan { file: &file, parse_entry: format.parse_entry, keywords: &[], deadline: None };
        Reader::default().read_lines(scan, &mut position, self)?;
        self.position = position;
        Ok(())
    }
}

impl Listener for Activity {
    fn on_line(&mut self, parsed: &Parsed, _: bool) {
        let Parsed::Entry(entry) = parsed else { return };
        let Some(time) = entry.time else { return };
        let Some(doing) = Doing::after(entry) else { return };
        if entry.has(|signal| *signal == TURN) {
            self.asked_at = Some(time);
        }
        self.latest = Some((doing, time));
    }
}

impl Doing {
    /// Says what a session does after this entry.
    ///
    /// Returns `None` if the entry does not tell.
    fn after(entry: &TranscriptEntry) -> Option<Self> {
        if entry.has(|signal| *signal == Signal::Interruption) {
            Some(Self::Nothing)
        } else if entry.stop.is_some() {
            entry.stop
        } else if entry.has(|signal| matches!(signal, Signal::WentAhead | Signal::Replied(_))) {
            Some(Self::Thinking)
        } else if entry.has(|signal| matches!(signal, Signal::Ran { .. } | Signal::Edited(_))) {
            Some(Self::Calling)
        } else if entry.has(|signal| matches!(signal, Signal::Event(_))) {
            Some(Self::Thinking)
        } else {
            None
        }
    }
}
