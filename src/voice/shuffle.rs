//! What has been said, so that nothing comes again too soon. Lines are known by their hashes,
//! which lets the bags outlive edits of the corpus.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::pool::Pool;
use crate::time::Day;

const RECENT_KEPT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShuffleState {
    /// For each pool, the lines dealt in its current round.
    dealt: BTreeMap<String, BTreeSet<u32>>,
    /// Oldest first.
    recent: VecDeque<u32>,
    pub(super) ultra_on: Option<Day>,
    pub(super) untranslated_on: Option<Day>,
    pub(super) goodbye_on: Option<Day>,
    /// A goodbye comes at no moment, so the next moment's line is given up for it.
    pub(super) owes_a_silence: bool,
}

/// A line that could be said now.
pub struct Candidate {
    pub id: u32,
    pub text: String,
}

/// The cards that a pool has left to deal.
pub struct Candidates {
    pub pool: Pool,
    pub cards: Vec<Candidate>,
    /// The pool's dealt lines that stay dealt: not those since deleted, nor a finished round's.
    still_dealt: BTreeSet<u32>,
}

impl ShuffleState {
    /// `all` is the whole pool, and `cards` the part of it that can be filled and fits.
    pub(super) fn hand(
        &self,
        pool: Pool,
        all: impl Iterator<Item = u32>,
        mut cards: Vec<Candidate>,
    ) -> Candidates {
        let dealt = self.dealt.get(&pool.name());
        let mut still_dealt: BTreeSet<u32> =
            all.filter(|id| dealt.is_some_and(|it| it.contains(id))).collect();
        if cards.iter().all(|card| still_dealt.contains(&card.id)) {
            cards.iter().for_each(|card| _ = still_dealt.remove(&card.id));
        }
        cards.retain(|card| !still_dealt.contains(&card.id));
        Candidates { pool, cards, still_dealt }
    }

    /// None for a line that is not among the last ten, and otherwise higher the more recent it is.
    pub(super) fn recency(&self, card: &Candidate) -> Option<usize> {
        self.recent.iter().rposition(|&id| id == card.id)
    }

    pub(super) fn deal(&mut self, hand: &Candidates, card: &Candidate) {
        let dealt = hand.still_dealt.iter().copied().chain([card.id]);
        self.dealt.insert(hand.pool.name(), dealt.collect());
        self.recent.push_back(card.id);
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_KEPT));
    }
}
