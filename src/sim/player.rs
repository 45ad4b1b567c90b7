//! Takes a scenario's steps to the stage, under audit once it asks for one.

use anyhow::Result;

use super::audit::{Audit, Figures};
use super::log::Shot;
use super::scenario::{Line, Opening, Step, Verb};
use super::spawner::Spawner;
use super::stage::{Camera, Stage};

pub struct Player {
    stage: Stage,
    audit: Audit,
}

impl Player {
    pub fn new(spawner: Spawner, opening: &Opening) -> Result<Self> {
        Ok(Self { stage: Stage::new(spawner, opening)?, audit: Audit::default() })
    }

    /// The frames that the line drew, even if it then failed.
    pub fn play_line(&mut self, line: &Line) -> (Vec<Shot>, Result<()>) {
        let mut shots = Vec::new();
        let outcome =
            line.step.iter().try_for_each(|step| self.play(step, &mut |it| shots.push(it)));
        (shots, outcome)
    }

    pub fn figures(&self) -> Figures {
        self.audit.figures()
    }

    fn play(&mut self, step: &Step, camera: Camera) -> Result<()> {
        match step {
            Step::Every { interval, span, step } => {
                let first = self.stage.stamp().unix;
                (0..=span / interval).try_for_each(|round| {
                    self.stage
                        .move_clock_to(self.stage.stamp().unix.max(first + round * interval))?;
                    self.play(step, camera)
                })
            }
            Step::InTurn(steps) => steps.iter().try_for_each(|step| self.play(step, camera)),
            Step::Quietly(step) => self.play(step, &mut |_| {}),
            Step::Audit => self.audit.begin(&self.stage),
            Step::Do(verb) => self.perform(verb, camera),
        }
    }

    fn perform(&mut self, verb: &Verb, camera: Camera) -> Result<()> {
        let mut frame = None;
        self.stage.perform(verb, &mut |shot| {
            let is_a_hook = !matches!(verb, Verb::Canary(_) | Verb::Correct(_));
            frame = is_a_hook.then(|| shot.frame.clone());
            camera(shot);
        })?;
        self.audit.note_heres(&std::mem::take(&mut self.stage.heres));
        self.audit.after(verb, frame.as_deref(), &self.stage)
    }
}
