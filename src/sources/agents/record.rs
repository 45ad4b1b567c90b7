//! What one record of a session says about the person, in terms that fit any agent.

use std::path::Path;

use super::{Doing, test_detection};
use crate::fatigue::Act;
use crate::hash::hash;
use crate::time::UnixTime;

/// A shorter prompt, such as "go on", is repeated as a matter of course.
const MEMORABLE_PROMPT_CHARACTERS: usize = 20;

pub enum Parsed {
    Record(Record),
    /// A subagent's, or of a kind that means nothing here.
    Irrelevant,
    Unreadable,
}

pub struct Record {
    pub time: Option<UnixTime>,
    /// A hash that is the same in every copy of the record.
    pub id: Option<u64>,
    /// The agent wrote it, rather than the person or a tool.
    pub is_an_answer: bool,
    pub signals: Signals,
    /// Set when the agent stops with this record, and says whether it then waits for the person.
    pub stop: Option<Doing>,
}

/// Each with the index of the part of the record that gave it, which goes into its event's id.
pub type Signals = Vec<(usize, Signal)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    Act(Act),
    /// A shell command, by its hash.
    Ran {
        command: u64,
        is_a_test: bool,
    },
    Edited(Option<Edit>),
    /// The hash of a prompt that is long enough for a repeat to mean something.
    Prompt(u64),
    Interruption,
    Compaction,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path_hash: u64,
    pub name: String,
    pub is_source: bool,
    pub is_a_test: bool,
}

impl Signal {
    pub fn ran(command: &[u8]) -> Self {
        let is_a_test = test_detection::runs_a_test(&String::from_utf8_lossy(command));
        Self::Ran { command: hash(&[command]), is_a_test }
    }

    pub fn prompt(text: &str) -> Option<Self> {
        let is_memorable = text.trim().chars().nth(MEMORABLE_PROMPT_CHARACTERS - 1).is_some();
        is_memorable.then(|| Self::Prompt(hash(&[text.trim().as_bytes()])))
    }
}

impl Edit {
    pub fn of(file: &str, project: Option<&str>) -> Option<Self> {
        let path = Path::new(file);
        let in_project = project.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path);
        Some(Self {
            path_hash: hash(&[file.as_bytes()]),
            name: path.file_name()?.to_string_lossy().chars().take(255).collect(),
            is_source: test_detection::is_source(path),
            is_a_test: test_detection::is_a_test(in_project),
        })
    }
}
