//! The verbs: what a scenario can do on one machine.

use chrono::NaiveTime;

use super::correction::{Correction, DaysAgo};
use super::desk_verb::DeskVerb;
use super::expect::Expectation;
use super::shares::Shares;
use super::values::Place;
use crate::sim::agents::{SessionVerb, Twin};
use crate::time::Seconds;

#[derive(Clone, Debug)]
pub enum Verb {
    Wait(Seconds),
    Until(NaiveTime),
    /// The clock steps, forward or back.
    Clock(Seconds),
    Travel(Place),
    Seed(u64),
    /// The bird speaks from the shipped corpus in place of the frozen one.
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
    /// Writes an earlier day's peak into the journal.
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
    /// Runs a command that only the shell's history learns of.
    UnseenShell(String),
    /// Imports that history.
    Import,
    /// Forgets the days before that one.
    Forget(DaysAgo),
    Enter,
    Desk(DeskVerb),
    Canary(Vec<String>),
    Correct(Correction),
    /// Moves to a window, which is opened in that agent if it is new.
    Session(String, &'static Twin),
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

/// A file or folder of the state, by its own name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Bags,
    Cache,
    Cursors,
    Journal,
    Moment,
}

#[derive(Clone, Copy, Debug)]
pub enum Harm {
    Damage,
    Truncate,
    Delete,
}

impl Target {
    pub const ALL: [Self; 5] =
        [Self::Bags, Self::Cache, Self::Cursors, Self::Journal, Self::Moment];

    pub fn name(self) -> &'static str {
        self.path().trim_start_matches("local/")
    }

    /// Gives the path below the state folder.
    pub fn path(self) -> &'static str {
        match self {
            Self::Bags => "local/bags",
            Self::Cache => "cache",
            Self::Cursors => "local/cursors",
            Self::Journal => "journal",
            Self::Moment => "local/moment",
        }
    }
}
