//! The steps of a scenario: those that repeat or wrap a verb, and those that span machines.

use anyhow::{Result, bail};

use super::activity::Activity;
use super::verb::Verb;
use crate::time::Seconds;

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

impl Step {
    pub fn verb(&self) -> Option<&Verb> {
        match self {
            Self::Every { step, .. } | Self::Quietly(step) => step.verb(),
            Self::InTurn(steps) => steps.last()?.verb(),
            Self::Audit | Self::Doing(_) | Self::Machines(_) => None,
            Self::Do(verb) => Some(verb),
        }
    }

    /// Counts the steps that this one stands for.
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

#[derive(Clone, Debug)]
pub enum MachineStep {
    /// Moves to that machine, which is made if it is new.
    Use {
        name: String,
        is_over_ssh: bool,
    },
    /// Moves to a new one whose state folder is a copy of this one's.
    Clone(String),
    /// Syncs with that machine. A sync that is cut short is then made again.
    Sync {
        name: String,
        is_cut: bool,
    },
    SyncThroughFolder(Option<FolderFault>),
}

#[derive(Clone, Copy, Debug)]
pub enum FolderFault {
    /// One sync finds each file half delivered, and the next finds it whole.
    Half,
    /// Each file has been renamed as a conflict copy.
    Conflict,
}

impl MachineStep {
    pub fn parse(verb: &str, rest: &str) -> Result<Self> {
        let text = format!("{verb} {rest}").to_lowercase();
        Ok(match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["machine", name] => Self::Use { name: name.into(), is_over_ssh: false },
            ["machine", name, "over", "ssh"] => Self::Use { name: name.into(), is_over_ssh: true },
            ["clone", name] => Self::Clone(name.into()),
            ["sync", "folder"] => Self::SyncThroughFolder(None),
            ["sync", "folder", "half-delivered"] => {
                Self::SyncThroughFolder(Some(FolderFault::Half))
            }
            ["sync", "folder", "conflicted"] => {
                Self::SyncThroughFolder(Some(FolderFault::Conflict))
            }
            ["sync", name] => Self::Sync { name: name.into(), is_cut: false },
            ["sync", name, "cut"] => Self::Sync { name: name.into(), is_cut: true },
            _ => bail!(
                "expected `machine NAME [over ssh]`, `clone NAME`, `sync NAME [cut]` or `sync folder [half-delivered|conflicted]`"
            ),
        })
    }
}
