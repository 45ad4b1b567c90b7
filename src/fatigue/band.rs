use serde::{Deserialize, Serialize};

use super::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    Fresh,
    Chirpy,
    Tired,
    Worn,
    Dead,
}

impl Band {
    pub fn of(score: Score) -> Self {
        match score {
            0..=20 => Self::Fresh,
            21..=45 => Self::Chirpy,
            46..=70 => Self::Tired,
            71..=90 => Self::Worn,
            _ => Self::Dead,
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
