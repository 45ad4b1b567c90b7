//! Plays a scenario's steps in the sandbox, and audits them once the scenario asks for that.

use anyhow::Result;

use crate::sim::audit::{Figures, Model};
use crate::sim::machines::{Machine, Machines};
use crate::sim::sandbox::{CapturedFrame, FrameSink, Sandbox};
use crate::sim::scenario::{Line, Opening, Step, Verb};
use crate::sim::spawner::Spawner;
use crate::sim::truth::{Accuracy, Truth};

pub struct Runner {
    machines: Machines,
    truth: Truth,
}

impl Runner {
    pub fn new(spawner: Spawner, opening: &Opening) -> Result<Self> {
        Ok(Self {
            machines: Machines::new(Sandbox::new(spawner, opening)?)?,
            truth: Truth::default(),
        })
    }

    /// Plays a line, and returns the frames that it drew, even if it then failed.
    pub fn play_line(&mut self, line: &Line) -> (Vec<CapturedFrame>, Result<()>) {
        let mut frames = Vec::new();
        let outcome = match &line.step {
            Some(step) => self.play(step, &mut |frame| frames.push(frame)),
            None => Ok(()),
        };
        (frames, outcome)
    }

    pub fn figures(&self) -> Figures {
        self.machines
            .all()
            .map(|machine| machine.audit.figures())
            .fold(Figures::default(), Figures::plus)
    }

    /// Compares the truth with what the default rule makes of this machine's events. Corrections
    /// are left out, since a made-up life's are as often wrong as right.
    pub fn accuracy(&self) -> Accuracy {
        let Machine { sandbox, audit, .. } = &self.machines.current;
        let now = sandbox.stamp().unix;
        let counted = Model::default().uncorrected_work(&audit.ledger, now);
        self.truth.compare(&counted, audit.ledger.first_kept, now)
    }

    fn play(&mut self, step: &Step, sink: FrameSink) -> Result<()> {
        match step {
            Step::Every { interval, span, step } => {
                let first = self.machines.current.sandbox.stamp().unix;
                for round in 0..=span / interval {
                    let sandbox = &mut self.machines.current.sandbox;
                    sandbox.move_clock_to(sandbox.stamp().unix.max(first + round * interval))?;
                    self.play(step, sink)?;
                }
                Ok(())
            }
            Step::InTurn(steps) => steps.iter().try_for_each(|step| self.play(step, sink)),
            Step::Quietly(step) => self.play(step, &mut |_| {}),
            Step::Audit => self.machines.current.audit.begin(&self.machines.current.sandbox),
            Step::Doing(activity) => {
                let sandbox = &self.machines.current.sandbox;
                self.truth.note(sandbox.stamp().unix - sandbox.clock_error, *activity);
                Ok(())
            }
            Step::Machines(step) => self.machines.perform(step, sink),
            Step::Do(verb) => self.perform(verb, sink),
        }
    }

    fn perform(&mut self, verb: &Verb, sink: FrameSink) -> Result<()> {
        let Machine { sandbox, audit, .. } = &mut self.machines.current;
        let mut frame = None;
        sandbox.perform(verb, &mut |captured| {
            if is_drawn_by_hook(verb) {
                frame = Some(captured.frame.clone());
            }
            sink(captured);
        })?;
        audit.note_watched(&std::mem::take(&mut sandbox.watched));
        audit.after(verb, frame.as_deref(), sandbox)
    }
}

/// Says whether a verb's frame comes from a prompt or a status line, and not from a typed command.
fn is_drawn_by_hook(verb: &Verb) -> bool {
    !matches!(
        verb,
        Verb::Canary(_) | Verb::Correct(_) | Verb::Import | Verb::Forget(_) | Verb::ExpectShares(_)
    )
}
