//! A day's score by the half hour, which is what its strip is drawn from.

use serde::{Deserialize, Serialize};

use super::Score;
use crate::time::{DAY, MINUTE, Seconds};

/// A curve has a point for each slot this long.
pub const SLOT: Seconds = 30 * MINUTE;
pub const SLOTS_A_DAY: i32 = (DAY / SLOT) as i32;

/// The highest score in each slot in which somebody was at work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// The first slot, counted from the turn of the day. A long night runs on past its end.
    first_slot: i32,
    /// Each is a signed byte, which is negative where nobody was. Every prompt loads 64 curves, and
    /// bytes are read in one piece.
    #[serde(with = "serde_bytes")]
    scores: Vec<u8>,
}

impl Curve {
    /// Takes the stored form, in which a score is negative where nobody was.
    pub fn from_stored(first_slot: i32, scores: &[i8]) -> Self {
        Self { first_slot, scores: scores.iter().map(|score| score.cast_unsigned()).collect() }
    }

    pub fn to_stored(&self) -> (i32, impl Iterator<Item = i8>) {
        (self.first_slot, self.scores.iter().map(|score| score.cast_signed()))
    }

    /// Lists each slot in which somebody was at work, with its score.
    pub fn points(&self) -> impl Iterator<Item = (i32, Score)> {
        let (first_slot, scores) = self.to_stored();
        (first_slot..).zip(scores).filter_map(|(slot, score)| Some((slot, score.try_into().ok()?)))
    }

    /// Raises a slot to this score, unless it is higher already.
    pub(super) fn plot(&mut self, slot: i32, score: Score) {
        const NOBODY: u8 = (-1_i8).cast_unsigned();
        if self.scores.is_empty() {
            self.first_slot = slot;
        }
        // After a flight west, the clock may show a time before the day began.
        while slot < self.first_slot {
            self.scores.insert(0, NOBODY);
            self.first_slot -= 1;
        }
        let index = (slot - self.first_slot) as usize;
        self.scores.resize(self.scores.len().max(index + 1), NOBODY);
        self.scores[index] = self.scores[index].cast_signed().max(score as i8).cast_unsigned();
    }
}
