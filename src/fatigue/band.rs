use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Score;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    Fresh,
    Chirpy,
    Tired,
    Worn,
    Dead,
}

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

    /// The band's place on the Karolinska Sleepiness Scale.
    pub fn kss(self) -> u8 {
        2 * self as u8 + 1
    }
}
