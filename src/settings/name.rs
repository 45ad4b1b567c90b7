//! The names of the settings.

use anyhow::{Result, anyhow};

use crate::text::{nearest, suggestion};

const PREFIX: &str = "CANARY_";

macro_rules! names {
    ($($name:ident = $variable:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Name { $($name,)* }

        impl Name {
            const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn variable(self) -> &'static str {
                match self { $(Self::$name => $variable,)* }
            }
        }
    };
}

names! {
    Agents = "CANARY_AGENTS",
    Ascii = "CANARY_ASCII",
    ChronoFile = "CANARY_CHRONO_FILE",
    ChronoOffset = "CANARY_CHRONO_OFFSET",
    Compact = "CANARY_COMPACT",
    DeadAbsolute = "CANARY_DEAD_ABSOLUTE",
    DebtMax = "CANARY_DEBT_MAX",
    Disabled = "CANARY_DISABLED",
    ErrWeight = "CANARY_ERR_WEIGHT",
    HistoryFile = "CANARY_HISTORY_FILE",
    Home = "CANARY_HOME",
    IdleThreshold = "CANARY_IDLE_THRESHOLD",
    Lang = "CANARY_LANG",
    MinScore = "CANARY_MIN_SCORE",
    NightMult = "CANARY_NIGHT_MULT",
    NoAnim = "CANARY_NO_ANIM",
    Now = "CANARY_NOW",
    PhraseDir = "CANARY_PHRASE_DIR",
    Presence = "CANARY_PRESENCE",
    Quiet = "CANARY_QUIET",
    RepWeight = "CANARY_REP_WEIGHT",
    ReserveCols = "CANARY_RESERVE_COLS",
    Reset = "CANARY_RESET",
    RestHalfLife = "CANARY_REST_HALF_LIFE",
    Seed = "CANARY_SEED",
    ShowScore = "CANARY_SHOW_SCORE",
    Textbook = "CANARY_TEXTBOOK",
}

impl Name {
    /// Takes a name in any letter case, with or without its prefix.
    pub fn parse(typed: &str) -> Result<Self> {
        let upper = typed.to_ascii_uppercase();
        let variable = format!("{PREFIX}{}", upper.strip_prefix(PREFIX).unwrap_or(&upper));
        Self::ALL.iter().copied().find(|name| name.variable() == variable).ok_or_else(|| {
            let hint = suggestion(&variable, Self::variables());
            anyhow!("{typed} is not a setting{hint}")
        })
    }

    /// A complaint, if a variable is a slip of the finger away from a setting. Other names with the
    /// prefix belong to other programs.
    pub fn misspelt(variable: &str) -> Option<String> {
        let meant = nearest(&variable.to_ascii_uppercase(), Self::variables())?;
        (meant != variable).then(|| format!("{variable} is not a setting (did you mean {meant}?)"))
    }

    pub fn variables() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|name| name.variable())
    }

    pub fn wanted_number(self) -> &'static str {
        match self {
            Self::ChronoOffset => "a whole number of hours",
            _ => "a whole number, 0 or more",
        }
    }

    pub fn is_a_path(self) -> bool {
        matches!(self, Self::ChronoFile | Self::HistoryFile | Self::Home | Self::PhraseDir)
    }

    pub fn is_environment_only(self) -> bool {
        matches!(self, Self::Home | Self::Now | Self::Reset | Self::Seed)
    }
}
