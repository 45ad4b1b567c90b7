//! The invariants, checked after every step of a scenario that says `audit`.
//!
//! `notes` writes down what each step did, and `checks` holds the binary to those notes.

mod arithmetic;
mod checks;
mod claims;
mod corrections;
mod figures;
mod ledger;
mod model;
mod notes;
mod probes;
mod speech_check;
mod status;
mod violation;

use std::collections::BTreeSet;

use anyhow::Result;

use self::figures::DeskTime;
pub use self::figures::Figures;
pub use self::ledger::Ledger;
pub use self::model::{Intervals, Model};
use self::speech_check::SpeechCheck;
pub use self::violation::{Violation, check};
use crate::sim::sandbox::Sandbox;
use crate::sim::scenario::Verb;
use crate::time::UnixTime;

/// The audit takes notes from the first step, so that its checks may begin at any step.
#[derive(Default)]
pub struct Audit {
    has_begun: bool,
    pub ledger: Ledger,
    /// Something happened that the model cannot follow, and the journal keeps it for good.
    is_lost: bool,
    is_journal_harmed: bool,
    speech_check: SpeechCheck,
    /// Until then, a fault may have left the bird unsure of what it said last.
    speech_unchecked_until: UnixTime,
    typed: BTreeSet<String>,
    /// This names the window of the last step. It is `None` before the first.
    session: Option<String>,
    is_blocked: bool,
    desk_time: DeskTime,
}

impl Audit {
    pub fn begin(&mut self, sandbox: &Sandbox) -> Result<()> {
        self.has_begun = true;
        Ok(speech_check::write_corpus(&sandbox.state())?)
    }

    /// Makes the audit of a new machine. `number` keeps its facts apart from those of the rest.
    pub fn for_another_machine(&self, sandbox: &Sandbox, number: u64) -> Result<Self> {
        let mut audit =
            Self { ledger: Ledger::of_machine(number, sandbox.is_over_ssh()), ..Self::default() };
        if self.has_begun {
            audit.begin(sandbox)?;
        }
        Ok(audit)
    }

    /// Takes in what another machine offers, and any doubt about it.
    pub fn learn_from(&mut self, other: &Self, offered: &Ledger) {
        self.ledger.merge(offered);
        self.is_lost |= other.is_lost || other.is_journal_harmed;
    }

    pub fn figures(&self) -> Figures {
        Figures {
            seconds_in_band: self.desk_time.seconds_in_band,
            lines_in_band: self.speech_check.lines_in_band,
            rare_lines: self.speech_check.rare_lines,
            nights_over_90: self.desk_time.dates_over_90.len() as u64,
        }
    }

    /// Notes a step, and checks the frame that its hook drew, if one did.
    pub fn after(&mut self, verb: &Verb, frame: Option<&str>, sandbox: &Sandbox) -> Result<()> {
        self.note(verb, sandbox)?;
        self.note_doubts(verb, sandbox);
        if !self.has_begun {
            return Ok(());
        }
        check_watcher(sandbox)?;
        match frame {
            Some(frame) => self.check_frame(verb, frame, sandbox),
            None => Ok(()),
        }
    }
}

fn check_watcher(sandbox: &Sandbox) -> Result<()> {
    let Some(time) = sandbox.desk.unwatched_at else { return Ok(()) };
    violation::check(false, "while someone is at a desktop, a watcher is there", || {
        format!("there was none at {}", sandbox.stamp_at(time).clock())
    })
}
