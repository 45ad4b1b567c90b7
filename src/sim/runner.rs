//! Plays a scenario's steps in the sandbox, and audits them once the scenario asks for that.

use anyhow::Result;

use super::audit::{Figures, Model};
use super::log::CapturedFrame;
use super::machines::{Machine, Machines};
use super::sandbox::{FrameSink, Sandbox};
use super::scenario::{Line, Opening, Step, Verb};
use super::spawner::Spawner;
use super::truth::{Accuracy, Truth};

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

    /// The frames that the line drew, even if it then failed.
    pub fn play_line(&mut self, line: &Line) -> (Vec<CapturedFrame>, Result<()>) {
        let mut frames = Vec::new();
        let outcome =
            line.step.iter().try_for_each(|step| self.play(step, &mut |it| frames.push(it)));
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
                (0..=span / interval).try_for_each(|round| {
                    let sandbox = &mut self.machines.current.sandbox;
                    sandbox.move_clock_to(sandbox.stamp().unix.max(first + round * interval))?;
                    self.play(step, sink)
                })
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
            let is_a_hook = !matches!(
                verb,
                Verb::Canary(_)
                    | Verb::Correct(_)
                    | Verb::Import
                    | Verb::Forget(_)
                    | Verb::ExpectShares(_)
            );
            frame = is_a_hook.then(|| captured.frame.clone());
            sink(captured);
        })?;
        audit.note_heres(&std::mem::take(&mut sandbox.heres));
        audit.after(verb, frame.as_deref(), sandbox)
    }
}
