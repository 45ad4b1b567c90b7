//! Plays a scenario's steps in the sandbox, and audits them once the scenario asks for that.

use anyhow::Result;

use super::audit::{Audit, Figures};
use super::log::CapturedFrame;
use super::sandbox::{FrameSink, Sandbox};
use super::scenario::{Line, Opening, Step, Verb};
use super::spawner::Spawner;

pub struct Runner {
    sandbox: Sandbox,
    audit: Audit,
}

impl Runner {
    pub fn new(spawner: Spawner, opening: &Opening) -> Result<Self> {
        Ok(Self { sandbox: Sandbox::new(spawner, opening)?, audit: Audit::default() })
    }

    /// The frames that the line drew, even if it then failed.
    pub fn play_line(&mut self, line: &Line) -> (Vec<CapturedFrame>, Result<()>) {
        let mut frames = Vec::new();
        let outcome =
            line.step.iter().try_for_each(|step| self.play(step, &mut |it| frames.push(it)));
        (frames, outcome)
    }

    pub fn figures(&self) -> Figures {
        self.audit.figures()
    }

    fn play(&mut self, step: &Step, sink: FrameSink) -> Result<()> {
        match step {
            Step::Every { interval, span, step } => {
                let first = self.sandbox.stamp().unix;
                (0..=span / interval).try_for_each(|round| {
                    self.sandbox
                        .move_clock_to(self.sandbox.stamp().unix.max(first + round * interval))?;
                    self.play(step, sink)
                })
            }
            Step::InTurn(steps) => steps.iter().try_for_each(|step| self.play(step, sink)),
            Step::Quietly(step) => self.play(step, &mut |_| {}),
            Step::Audit => self.audit.begin(&self.sandbox),
            Step::Do(verb) => self.perform(verb, sink),
        }
    }

    fn perform(&mut self, verb: &Verb, sink: FrameSink) -> Result<()> {
        let mut frame = None;
        self.sandbox.perform(verb, &mut |captured| {
            let is_a_hook = !matches!(verb, Verb::Canary(_) | Verb::Correct(_));
            frame = is_a_hook.then(|| captured.frame.clone());
            sink(captured);
        })?;
        self.audit.note_heres(&std::mem::take(&mut self.sandbox.heres));
        self.audit.after(verb, frame.as_deref(), &self.sandbox)
    }
}
