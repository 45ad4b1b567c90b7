//! What has been said, so that nothing comes again too soon. Lines are known by their hashes, so
//! this state outlives edits of the corpus.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::pool::Pool;
use crate::time::Day;

const RECENT_KEPT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShuffleState {
    /// For each pool, the lines used so far. Once all have been used, a new round begins.
    dealt: BTreeMap<String, BTreeSet<u32>>,
    /// The latest lines said, oldest first.
    recent: VecDeque<u32>,
    pub(super) ultra_on: Option<Day>,
    pub(super) untranslated_on: Option<Day>,
    pub(super) goodbye_on: Option<Day>,
    /// A goodbye is an extra line, so the bird skips its next one to speak no more often overall.
    pub(super) owes_a_silence: bool,
}

/// A line that could be said now.
pub struct Candidate {
    pub id: u32,
    pub text: String,
}

/// The lines that a pool has left in its current round.
pub struct Candidates {
    pub pool: Pool,
    pub lines: Vec<Candidate>,
    /// The pool's used lines, less those since deleted and those of a round that has finished.
    still_used: BTreeSet<u32>,
}

impl ShuffleState {
    /// Keeps the lines that have not been said in this round, and starts a new round if none is
    /// left. `all` is the whole pool, and `lines` the part of it that can be filled and fits.
    pub(super) fn candidates(
        &self,
        pool: Pool,
        all: impl Iterator<Item = u32>,
        mut lines: Vec<Candidate>,
    ) -> Candidates {
        let dealt = self.dealt.get(&pool.name());
        let mut still_used: BTreeSet<u32> =
            all.filter(|id| dealt.is_some_and(|dealt| dealt.contains(id))).collect();
        if lines.iter().all(|line| still_used.contains(&line.id)) {
            still_used.retain(|&id| lines.iter().all(|line| line.id != id));
        }
        lines.retain(|line| !still_used.contains(&line.id));
        Candidates { pool, lines, still_used }
    }

    /// Ranks a line: the more recently it was said, the higher.
    ///
    /// Returns `None` if it is not among the last ten.
    pub(super) fn recency(&self, line: &Candidate) -> Option<usize> {
        self.recent.iter().rposition(|&id| id == line.id)
    }

    pub(super) fn mark_as_said(&mut self, candidates: &Candidates, line: &Candidate) {
        let dealt = candidates.still_used.iter().copied().chain([line.id]);
        self.dealt.insert(candidates.pool.name(), dealt.collect());
        self.recent.push_back(line.id);
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_KEPT));
    }
}
