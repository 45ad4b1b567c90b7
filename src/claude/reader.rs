//! Turns lines into findings, with the memory that takes: what was seen, and the last command.

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Text, decoded, object};
use super::seen::{Seen, Sighting};
use super::signal::{Signal, Signals, signals};
use crate::fatigue::{Act, EventId};
use crate::hash::hash;
use crate::lines::Line;
use crate::time::UnixTime;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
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
    entry: Option<u64>,
    block: usize,
}

impl Finding {
    /// The same in every copy of the entry: its uuid, the block and the kind of event.
    pub fn event_id(&self, act: Act) -> Option<EventId> {
        let block = (self.block as u64).to_le_bytes();
        let id = hash(&[&self.entry?.to_le_bytes(), &block, &[act as u8]]);
        EventId::new(id.max(1)).filter(|_| act != Act::Work)
    }
}

impl Reader {
    /// Gives `found` the line's findings, and says whether the line could be read.
    pub fn read(&mut self, line: Line, found: impl FnMut(Finding)) -> bool {
        let Line::Bytes { bytes, offset } = line else { return false };
        let whole = decoded(bytes);
        let Some(entry) = object::<Entry>(&whole) else {
            return whole.trim_ascii().is_empty() || is_of_an_unknown_type(&whole);
        };
        if entry.is_sidechain == Some(true) {
            return true;
        }
        let time = entry.time();
        let count = if time.is_some() { &mut self.answers } else { &mut self.undated_answers };
        *count += u64::from(*entry.kind == *b"assistant");
        if let Some(time) = time {
            let id = || match &entry.uuid {
                Some(uuid) => hash(&[uuid]),
                None => hash(&[whole.trim_ascii().as_bytes(), &offset.to_le_bytes()]),
            };
            self.interpret(time, signals(&entry), id, found);
        }
        true
    }

    fn interpret(
        &mut self,
        time: UnixTime,
        signals: Signals,
        id: impl FnOnce() -> u64,
        mut found: impl FnMut(Finding),
    ) {
        // Plain work is most of a transcript, and repeating it is harmless, so it needs no id.
        let entry = (!is_plain_work(&signals)).then(id);
        let sighting = entry.map_or(Sighting::First, |id| self.seen.sight(time, id));
        for (block, signal) in signals {
            let mut report = |signal| found(Finding { time, signal, entry, block });
            match (sighting, &signal) {
                // Work is thinned by what came before it, so a repeat has to be thinned alike.
                (Sighting::Again, Signal::Act(Act::Work)) => report(signal),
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

fn is_plain_work(signals: &Signals) -> bool {
    signals.iter().all(|(_, signal)| *signal == Signal::Act(Act::Work))
}

/// An entry of a type that means nothing here may use familiar names for other shapes.
fn is_of_an_unknown_type(line: &str) -> bool {
    #[derive(Deserialize)]
    struct Head<'a> {
        #[serde(borrow, default, rename = "type")]
        kind: Text<'a>,
    }
    object::<Head>(line)
        .is_some_and(|head| !matches!(&*head.kind, b"user" | b"assistant" | b"attachment"))
}
