//! What a session is doing now, from the end of its transcript.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::entry::{Entry, decoded, object};
use super::signal::{Signal, signals};
use crate::fatigue::Act;
use crate::files;
use crate::lines::{Line, Position};
use crate::time::UnixTime;

/// Longer than the longest line that real transcripts usually have.
const TAIL_BYTES: u64 = 2 << 20;

/// What a Claude Code process last told its status line about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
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
    pub fn follow(&mut self, transcript: &Path) -> io::Result<()> {
        let (file, metadata) = files::open(transcript)?;
        let tail = metadata.len().saturating_sub(TAIL_BYTES)..=metadata.len();
        let mut position = self.position;
        if !tail.contains(&position.offset) {
            position.offset = *tail.start();
        }
        let visit =
            |line: Line| matches!(line, Line::Bytes { bytes, .. } if self.note(bytes).is_some());
        position.scan(&file, None, visit)?;
        self.position = position;
        Ok(())
    }

    fn note(&mut self, line: &[u8]) -> Option<()> {
        let line = decoded(line);
        let entry = object::<Entry>(&line).filter(|it| it.is_sidechain != Some(true))?;
        let time = entry.time()?;
        let signals = signals(&entry);
        let has = |wanted: fn(&Signal) -> bool| signals.iter().any(|(_, signal)| wanted(signal));
        let blocks = entry.blocks();
        let asks = blocks
            .iter()
            .any(|it| matches!(it.name.as_deref(), Some(b"AskUserQuestion" | b"ExitPlanMode")));
        let is_local_output = blocks
            .iter()
            .filter_map(|it| it.text.as_ref())
            .any(|it| it.starts_with_any(&["<local-command-std"]));
        let stop_reason = entry.message.as_ref().and_then(|it| it.stop_reason.as_deref());

        let doing = match (&*entry.kind, entry.subtype.as_deref()) {
            (b"system", Some(b"turn_duration")) => Doing::Waiting,
            (b"system", Some(b"local_command")) => Doing::Nothing,
            _ if is_local_output || has(|it| *it == Signal::Interruption) => Doing::Nothing,
            _ if asks || stop_reason == Some(b"end_turn") => Doing::Waiting,
            _ if has(|it| matches!(it, Signal::Ran { .. } | Signal::Edited(_))) => Doing::Calling,
            _ if has(|it| matches!(it, Signal::Act(_))) => Doing::Thinking,
            _ => return Some(()),
        };
        if has(|it| *it == Signal::Act(Act::Turn)) {
            self.asked_at = Some(time);
        }
        self.latest = Some((doing, time));
        Some(())
    }
}
