//! What the hours hand on to the score.

use serde::{Deserialize, Serialize};

use super::{AgentName, InteractiveCommand, SessionId, WakingDay};
use crate::time::{Stamp, UnixTime};

#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    Step(Step),
    /// The person started the score over.
    Reset(UnixTime),
    /// The person says that they left at this time, even if a command was still open.
    Left(UnixTime),
}

impl Happening {
    pub fn time(&self) -> UnixTime {
        match *self {
            Self::Step(Step { at, .. }) => at.unix,
            Self::Reset(time) | Self::Left(time) => time,
        }
    }
}

/// An active moment: a sign of work, or the start, the end or a whole minute of a stretch of work.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The time is in the person's zone.
    pub at: Stamp,
    pub day: WakingDay,
    /// The time since the step before is either all work or none of it.
    pub worked_seconds: u32,
    pub actions: Actions,
}

/// What was done in one second.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actions {
    pub counts: Counts,
    /// The person did some of it, and not only an agent.
    pub is_human: bool,
    /// The sessions in which the person did something.
    pub sessions: Vec<SessionId>,
    /// The agent of each turn.
    pub turns_in: Vec<AgentName>,
    /// The command that the person went on to type into, if the second had nothing else.
    pub interactive: Option<InteractiveCommand>,
}

/// Plain counts: of one second's actions, or of a whole day's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub commands: u32,
    pub characters: u32,
    pub turns: u32,
    pub errors: u32,
    pub reps: u32,
    pub call_minutes: u32,
    pub touches: u32,
}

impl Counts {
    pub fn add(&mut self, more: &Self) {
        self.commands += more.commands;
        self.characters += more.characters;
        self.turns += more.turns;
        self.errors += more.errors;
        self.reps += more.reps;
        self.call_minutes += more.call_minutes;
        self.touches += more.touches;
    }
}
