use std::cmp::Ordering;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Score;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    #[default]
    Fresh,
    Chirpy,
    Tired,
    Worn,
    Dead,
}

/// How far a score must go back over the boundary that it last crossed for that to be news.
const WOBBLE: Score = 3;

impl Band {
    pub const ALL: [Self; 5] = [Self::Fresh, Self::Chirpy, Self::Tired, Self::Worn, Self::Dead];

    pub fn of(score: Score) -> Self {
        Self::ALL.into_iter().find(|band| band.scores().contains(&score)).unwrap_or(Self::Dead)
    }

    pub fn scores(self) -> RangeInclusive<Score> {
        match self {
            Self::Fresh => 0..=20,
            Self::Chirpy => 21..=45,
            Self::Tired => 46..=70,
            Self::Worn => 71..=90,
            Self::Dead => 91..=100,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Chirpy => "chirpy",
            Self::Tired => "tired",
            Self::Worn => "worn",
            Self::Dead => "dead",
        }
    }

    /// Says whether a move from this band, which was entered from `came_from`, is more than a
    /// wobble.
    pub fn is_left_for_good(self, came_from: Option<Self>, now_in: Self, score: Score) -> bool {
        let (lowest, highest) = self.scores().into_inner();
        let is_well_past = match now_in.cmp(&self) {
            Ordering::Equal => return false,
            Ordering::Less => score + WOBBLE <= lowest,
            Ordering::Greater => score >= highest + WOBBLE,
        };
        is_well_past || came_from != Some(now_in)
    }

    /// Gives the label that the JSON calls `anchor`. It says nothing of how anyone feels.
    pub fn label(self) -> &'static str {
        match self {
            Self::Fresh => "extremely alert",
            Self::Chirpy => "alert",
            Self::Tired => "neither alert nor sleepy",
            Self::Worn => "sleepy",
            Self::Dead => "fighting sleep",
        }
    }

    /// Gives the number that the JSON calls `kss`: 1, 3, 5, 7 or 9. It too is only a label.
    pub fn kss(self) -> u8 {
        2 * self as u8 + 1
    }
}
