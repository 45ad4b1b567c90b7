//! Tells a person's run of an agent from a script's, where the transcript does not say.
//!
//! A script sends one prompt, and draws no status line. So a run is a person's once it has had a
//! second turn, or if a status line reads it before it has ended.

use super::finding::{Finding, Origin};
use super::reader::Listener;
use super::transcript_entry::{Signal, TURN, TranscriptEntry};

#[derive(Default)]
pub(super) enum Run {
    /// Findings go straight to the listener.
    #[default]
    Settled,
    /// These findings wait until it is known who started the run.
    InDoubt(Vec<Finding>),
}

impl Run {
    /// Notes whether this entry begins or ends a run. One that ends in doubt was a script's.
    pub fn follow(&mut self, entry: &TranscriptEntry, listener: &mut dyn Listener) {
        match entry.signals.first() {
            Some((_, Signal::RunBegan)) => {
                self.settle(Origin::Script, listener);
                *self = Self::InDoubt(Vec::new());
            }
            Some((_, Signal::RunEnded)) => self.settle(Origin::Script, listener),
            _ => {}
        }
    }

    /// Gives a finding to the listener, or holds it while the run is in doubt.
    pub fn pass(&mut self, finding: Finding, listener: &mut dyn Listener) {
        let Self::InDoubt(held) = self else { return listener.on_finding(finding) };
        let is_second_turn =
            finding.signal == TURN && held.iter().any(|earlier| earlier.signal == TURN);
        held.push(finding);
        if is_second_turn {
            self.settle(Origin::Person, listener);
        }
    }

    /// Ends any doubt, and gives the listener the findings that were held.
    pub fn settle(&mut self, origin: Origin, listener: &mut dyn Listener) {
        let Self::InDoubt(held) = std::mem::take(self) else { return };
        for finding in held {
            listener.on_finding(Finding { origin, ..finding });
        }
    }
}
