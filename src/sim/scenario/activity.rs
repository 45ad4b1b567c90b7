//! What the person is really doing, which the bird can only guess at.

use anyhow::{Context, Result};

use crate::text::unquoted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Terminal,
    Editor,
    Browser,
    Meeting,
    Film,
    Game,
    /// The person is in a browser, and not for work.
    Surfing,
    Nothing,
}

impl Activity {
    const ALL: [Self; 8] = [
        Self::Terminal,
        Self::Editor,
        Self::Browser,
        Self::Meeting,
        Self::Film,
        Self::Game,
        Self::Surfing,
        Self::Nothing,
    ];

    pub fn parse(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(unquoted(text)));
        found.with_context(|| format!("expected one of: {}", Self::ALL.map(Self::name).join(", ")))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Terminal => "terminal",
            Self::Editor => "editor",
            Self::Browser => "browser",
            Self::Meeting => "meeting",
            Self::Film => "film",
            Self::Game => "game",
            Self::Surfing => "surfing",
            Self::Nothing => "nothing",
        }
    }

    pub fn is_work(self) -> bool {
        matches!(self, Self::Terminal | Self::Editor | Self::Browser | Self::Meeting)
    }
}
