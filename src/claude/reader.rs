//! Turns lines into findings, with the memory that takes: what was seen, and the last command.

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Text};
use super::seen::{Seen, Sighting};
use super::signal::{Signal, signals};
use crate::fatigue::{Act, EventId};
use crate::hash::hash;
use crate::lines::Line;
use crate::time::{UnixTime, parse_rfc3339};

#[derive(Default, Serialize, Deserialize)]
pub struct Reader {
    pub seen: Seen,
    /// The hash of the last Bash command, until a file is edited.
    last_command: Option<u64>,
    /// Entries too old to place have come since. If known ones follow them, they were repeats too.
    lost_track: bool,
    /// The assistant entries met, with a timestamp that could be read and without.
    #[serde(skip)]
    pub answers: u64,
    #[serde(skip)]
    pub undated_answers: u64,
}

pub struct Finding {
    pub time: UnixTime,
    pub signal: Signal,
    entry: u64,
    block: usize,
}

impl Finding {
    /// The same in every copy of the entry: its uuid, the block and the kind of event.
    pub fn event_id(&self, act: Act) -> Option<EventId> {
        let block = (self.block as u64).to_le_bytes();
        let id = hash(&[&self.entry.to_le_bytes(), &block, &[act as u8]]);
        EventId::new(id.max(1)).filter(|_| act != Act::Work)
    }
}

impl Reader {
    /// Gives `found` the line's findings, and says whether the line could be read.
    pub fn read(&mut self, line: Line, found: impl FnMut(Finding)) -> bool {
        let Line::Bytes { bytes, offset } = line else { return false };
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
        if !bytes.starts_with(b"{") {
            return bytes.is_empty();
        }
        match serde_json::from_slice::<Entry>(bytes) {
            Ok(entry) => {
                let id = match &entry.uuid {
                    Some(uuid) => hash(&[uuid]),
                    None => hash(&[bytes, &offset.to_le_bytes()]),
                };
                if entry.is_sidechain != Some(true) {
                    let is_dated = self.interpret(&entry, id, found).is_some();
                    let count =
                        if is_dated { &mut self.answers } else { &mut self.undated_answers };
                    *count += u64::from(*entry.kind == *b"assistant");
                }
                true
            }
            Err(_) => is_of_an_unknown_type(bytes),
        }
    }

    fn interpret(&mut self, entry: &Entry, id: u64, mut found: impl FnMut(Finding)) -> Option<()> {
        let time = parse_rfc3339(str::from_utf8(entry.timestamp.as_ref()?).ok()?)?;
        let signals = signals(entry);
        // Plain work is most of a transcript, and repeating it is harmless.
        let sighting = match signals.iter().all(|(_, it)| *it == Signal::Act(Act::Work)) {
            true => Sighting::First,
            false => self.seen.sight(time, id),
        };
        for (block, signal) in signals {
            let mut report = |signal| found(Finding { time, signal, entry: id, block });
            match (sighting, &signal) {
                (Sighting::Again, _) => self.lost_track = false,
                // The fold drops a repeated act by its id, but nothing could undo a false rep.
                (_, Signal::Act(_)) => report(signal),
                (Sighting::Unsure, _) => self.lost_track = true,
                (Sighting::First, _) => {
                    if self.is_a_rep(&signal) {
                        report(Signal::Act(Act::Rep));
                    }
                    report(signal);
                }
            }
        }
        Some(())
    }

    fn is_a_rep(&mut self, signal: &Signal) -> bool {
        match *signal {
            Signal::Ran { command, .. } => {
                let is_the_same = self.last_command.replace(command) == Some(command);
                return !std::mem::take(&mut self.lost_track) && is_the_same;
            }
            Signal::Edited(_) => self.last_command = None,
            _ => {}
        }
        false
    }
}

/// An entry of a type that means nothing here may use familiar names for other shapes.
fn is_of_an_unknown_type(line: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Head<'a> {
        #[serde(borrow, default, rename = "type")]
        kind: Text<'a>,
    }
    serde_json::from_slice::<Head>(line)
        .is_ok_and(|head| !matches!(&*head.kind, b"user" | b"assistant" | b"attachment"))
}
