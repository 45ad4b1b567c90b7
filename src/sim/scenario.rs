//! A scenario, as data.

use chrono::NaiveTime;

use super::call::Call;
use super::client::Client;
use super::correction::{Correction, DaysAgo};
use super::expect::Expectation;
use super::faults::{Harm, Target};
use super::machines::MachineStep;
use super::shares::Shares;
use super::truth::Activity;
use crate::time::{Seconds, UnixTime, Zone};

pub struct Scenario {
    /// The file, as messages name it.
    pub name: String,
    pub opening: Opening,
    pub lines: Vec<Line>,
}

pub struct Opening {
    pub seed: u64,
    pub place: Place,
    pub start: UnixTime,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub name: String,
    pub zone: Zone,
}

pub struct Line {
    pub number: usize,
    pub text: String,
    /// None for a comment, and for a line of the opening.
    pub step: Option<Step>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Every {
        interval: Seconds,
        span: Seconds,
        step: Box<Step>,
    },
    InTurn(Vec<Step>),
    /// Leaves the step's frames out of the log.
    Quietly(Box<Step>),
    /// From here on, the invariants are checked after every verb.
    Audit,
    /// Says what the person is really doing from here on, and tells the bird nothing.
    Doing(Activity),
    Machines(MachineStep),
    Do(Verb),
}

#[derive(Clone, Debug)]
pub enum Verb {
    Wait(Seconds),
    Until(NaiveTime),
    /// The clock steps, forward or back.
    Clock(Seconds),
    Travel(Place),
    Seed(u64),
    /// Speak from the shipped corpus, and no longer from the frozen one.
    ShippedCorpus,
    /// The project has this many changed lines against HEAD.
    Changes(u16),
    Set {
        variable: &'static str,
        value: String,
    },
    Unset(&'static str),
    Config {
        variable: &'static str,
        value: String,
    },
    /// An earlier day's peak, written into the journal.
    Peak {
        days_ago: u16,
        peak: u8,
    },
    Shell {
        text: String,
        lasting: Seconds,
        typed_into: bool,
    },
    /// Another shell's command, begun this long ago, ends now.
    Finish {
        text: String,
        lasting: Seconds,
    },
    /// A command that only the shell's history learns of.
    UnseenShell(String),
    /// Imports that history.
    Import,
    /// Forgets the days before that one.
    Forget(DaysAgo),
    Enter,
    /// The person is at the screen from now on, and a `here` is reported each minute; or they leave.
    Present(bool),
    Canary(Vec<String>),
    Correct(Correction),
    /// Moves to a window, which is opened in that agent if it is new.
    Session(String, Client),
    Fork(String),
    /// Something happens in the current session, and its status line refreshes if `seen`.
    Agent {
        verb: SessionVerb,
        seen: bool,
    },
    Expect(Expectation),
    ExpectShares(Shares),
    Harm(Harm, Target),
    /// A backup from before the journal was harmed is appended to what is left.
    Restore,
    /// The state folder stops taking writes, or takes them again.
    Block(bool),
    Killed(Death, Box<Verb>),
    /// A refresh finds the verb's last line half-written, and another finds it whole.
    Cut(SessionVerb),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Death {
    AtFirstWrite,
    AfterAppending,
}

#[derive(Clone, Debug)]
pub enum SessionVerb {
    Nothing,
    Ask(String),
    /// A prompt that nobody typed: a plugin's, a hook's or a timer's, as each agent has them.
    Nudge(String),
    Answer,
    Tool(Call),
    Interrupt,
    Compact,
    Clear,
    Resume,
    /// Another file with the same entries takes the transcript's place.
    Replace,
}

impl Step {
    pub fn verb(&self) -> Option<&Verb> {
        match self {
            Self::Every { step, .. } | Self::Quietly(step) => step.verb(),
            Self::InTurn(steps) => steps.last()?.verb(),
            Self::Audit | Self::Doing(_) | Self::Machines(_) => None,
            Self::Do(verb) => Some(verb),
        }
    }

    /// How many steps this one stands for.
    pub fn count(&self) -> u64 {
        match self {
            Self::Every { interval, span, step } => {
                step.count().saturating_mul((span / interval + 1) as u64)
            }
            Self::InTurn(steps) => steps.iter().map(Self::count).fold(0, u64::saturating_add),
            Self::Quietly(step) => step.count(),
            Self::Audit | Self::Doing(_) | Self::Machines(_) | Self::Do(_) => 1,
        }
    }
}
