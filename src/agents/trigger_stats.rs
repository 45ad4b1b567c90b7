//! What a session has been doing, as far as the bird's triggers need to know.

use serde::{Deserialize, Serialize};

use super::transcript_entry::{Edit, Signal};
use crate::hash::shortened;
use crate::hours::AgentEventKind;
use crate::time::{MINUTE, Seconds, UnixTime};
use crate::voice::{LiveTrigger, Trigger};

const SAME_FILE_EDITS: u64 = 6;
const UNTESTED_FILES: u64 = 5;
const TRIGGER_LIFETIME: Seconds = 30 * MINUTE;
/// How many files, and how many prompts, are counted. Beyond this the least recent is forgotten, so
/// that a session's stored state stays small.
const COUNTS_KEPT: usize = 128;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TriggerStats {
    edits: Counts,
    /// The name and count of the file that was last seen at six edits or more.
    most_worked: Option<(String, u64)>,
    source_files: u64,
    /// A test was edited or run, or too many files were edited to keep a true count.
    excused_from_tests: bool,
    prompts: Counts,
    compacted: Option<Occurrence>,
    repeated: Option<Occurrence>,
    interrupted: Option<Occurrence>,
    /// This is set while the latest prompt is one that only points.
    pointed: Option<Occurrence>,
    #[serde(rename = "is_opening_a_pull_request")]
    is_opening_pull_request: bool,
    pull_request: Option<Occurrence>,
}

/// Hashes and how often each was seen, the most recent last.
#[derive(Default, Serialize, Deserialize)]
struct Counts(Vec<(u32, u64)>);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Occurrence {
    at: UnixTime,
    n: u64,
}

impl TriggerStats {
    pub fn observe(&mut self, at: UnixTime, signal: &Signal) {
        match signal {
            Signal::Edited(Some(edit)) => self.observe_edit(edit),
            Signal::Ran { is_test, opens_pull_request, .. } => {
                self.excused_from_tests |= is_test;
                self.is_opening_pull_request = *opens_pull_request;
            }
            Signal::PullRequestShown if self.is_opening_pull_request => {
                self.is_opening_pull_request = false;
                self.pull_request = Some(Occurrence::next(at, self.pull_request));
            }
            Signal::Event(AgentEventKind::Error) => self.is_opening_pull_request = false,
            Signal::Event(AgentEventKind::Turn) => {
                self.pointed = None;
                self.is_opening_pull_request = false;
            }
            Signal::Pointing => self.pointed = Some(Occurrence::next(at, None)),
            Signal::Prompt(hash) => {
                let n = self.prompts.add(*hash);
                if n > 1 {
                    self.repeated = Some(Occurrence { at, n });
                }
            }
            Signal::Compaction => self.compacted = Some(Occurrence::next(at, self.compacted)),
            Signal::Interruption => self.interrupted = Some(Occurrence::next(at, self.interrupted)),
            _ => {}
        }
    }

    pub fn live(&self, now: UnixTime) -> Vec<LiveTrigger> {
        let mut live = Vec::new();
        if let Some((file, n)) = self.most_worked.clone() {
            live.push(LiveTrigger { trigger: Trigger::SameFile, n, file: Some(file) });
        }
        if self.source_files >= UNTESTED_FILES && !self.excused_from_tests {
            live.push(LiveTrigger::counting(Trigger::NoTests, self.source_files));
        }
        for (trigger, last) in [
            (Trigger::Compacted, self.compacted),
            (Trigger::RepeatedPrompt, self.repeated),
            (Trigger::Interrupted, self.interrupted),
            (Trigger::Pointing, self.pointed),
            (Trigger::PullRequest, self.pull_request),
        ] {
            if let Some(last) = last
                && (0..=TRIGGER_LIFETIME).contains(&(now - last.at))
            {
                live.push(LiveTrigger::counting(trigger, last.n));
            }
        }
        live
    }

    fn observe_edit(&mut self, edit: &Edit) {
        self.excused_from_tests |= edit.is_test || self.edits.0.len() == COUNTS_KEPT;
        let n = self.edits.add(edit.path_hash);
        self.source_files += u64::from(n == 1 && edit.is_source);
        if n >= SAME_FILE_EDITS {
            self.most_worked = Some((edit.name.clone(), n));
        }
    }
}

impl Occurrence {
    /// Counts one more after `last`.
    fn next(at: UnixTime, last: Option<Self>) -> Self {
        Self { at, n: last.map_or(1, |last| last.n + 1) }
    }
}

impl Counts {
    /// Counts a hash once more, and returns its count.
    fn add(&mut self, hash: u64) -> u64 {
        let key = shortened(hash);
        let known = self.0.iter().rposition(|&(other, _)| other == key);
        let count = match known {
            Some(index) => self.0.remove(index).1 + 1,
            None => 1,
        };
        self.0.push((key, count));
        self.0.drain(..self.0.len().saturating_sub(COUNTS_KEPT));
        count
    }
}
