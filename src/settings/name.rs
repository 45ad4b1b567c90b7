//! The names of the settings, and what each takes.

use anyhow::{Result, anyhow, ensure};

use crate::fatigue::Rules;
use crate::text::{is_disruptive, means_off, means_on, nearest, suggestion};
use crate::time::{DAY, time_of_day};

const PREFIX: &str = "CANARY_";

/// What a setting takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Switch,
    Number,
    Hours,
    TimeOfDay,
    /// The first is the default, and the last is what any word for off means.
    OneOf(&'static [&'static str]),
    Text,
    Path,
    Command,
}

macro_rules! names {
    ($($name:ident = $variable:literal, $kind:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Name { $($name,)* }

        impl Name {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn variable(self) -> &'static str {
                match self { $(Self::$name => $variable,)* }
            }

            pub fn kind(self) -> Kind {
                use Kind::*;
                match self { $(Self::$name => $kind,)* }
            }
        }
    };
}

names! {
    Agents = "CANARY_AGENTS", Text;
    Ascii = "CANARY_ASCII", Switch;
    Calls = "CANARY_CALLS", OneOf(&["on", "off"]);
    ChronoFile = "CANARY_CHRONO_FILE", Path;
    ChronoOffset = "CANARY_CHRONO_OFFSET", Hours;
    Compact = "CANARY_COMPACT", Switch;
    DeadAbsolute = "CANARY_DEAD_ABSOLUTE", Switch;
    DebtMax = "CANARY_DEBT_MAX", Number;
    Disabled = "CANARY_DISABLED", Switch;
    ErrWeight = "CANARY_ERR_WEIGHT", Number;
    HistoryFile = "CANARY_HISTORY_FILE", Path;
    Home = "CANARY_HOME", Path;
    IdleThreshold = "CANARY_IDLE_THRESHOLD", Number;
    Lang = "CANARY_LANG", Text;
    MinScore = "CANARY_MIN_SCORE", Number;
    NightMult = "CANARY_NIGHT_MULT", Number;
    NoAnim = "CANARY_NO_ANIM", Switch;
    Now = "CANARY_NOW", Text;
    OnChange = "CANARY_ON_CHANGE", Command;
    PhraseDir = "CANARY_PHRASE_DIR", Path;
    Presence = "CANARY_PRESENCE", OneOf(&["on", "watch", "off"]);
    Prompt = "CANARY_PROMPT", OneOf(&["always", "change", "variable", "off"]);
    Quiet = "CANARY_QUIET", Switch;
    RepWeight = "CANARY_REP_WEIGHT", Number;
    ReserveCols = "CANARY_RESERVE_COLS", Number;
    Reset = "CANARY_RESET", Switch;
    RestHalfLife = "CANARY_REST_HALF_LIFE", Number;
    Seed = "CANARY_SEED", Text;
    ShowScore = "CANARY_SHOW_SCORE", Switch;
    StopAt = "CANARY_STOP_AT", TimeOfDay;
    Sync = "CANARY_SYNC", Command;
    Textbook = "CANARY_TEXTBOOK", Switch;
    WeekHours = "CANARY_WEEK_HOURS", Number;
}

impl Kind {
    /// The value as a number: a count, hours, seconds since midnight, or a choice's place. None if it is not allowed.
    pub fn number(self, text: &str) -> Option<i64> {
        match self {
            Self::OneOf(words) if means_off(text) => Some(words.len() as i64 - 1),
            Self::OneOf(_) if means_on(text) => Some(0),
            Self::OneOf(words) => {
                (0..).zip(words).find(|it| it.1.eq_ignore_ascii_case(text)).map(|it| it.0)
            }
            Self::TimeOfDay if means_off(text) => Some(-1),
            // A bare 10 could be the morning or the evening.
            Self::TimeOfDay if text.parse().is_ok_and(|hour: u8| hour <= 12) => None,
            Self::TimeOfDay => time_of_day(&text.to_lowercase()).map(|time| time % DAY),
            _ if means_off(text) => Some(0),
            Self::Hours => text.parse::<i32>().ok().map(i64::from),
            _ => text.parse::<u32>().ok().map(i64::from),
        }
    }

    pub fn wanted(self) -> String {
        match self {
            Self::Switch => "on or off".into(),
            Self::Number => "a whole number, 0 or more".into(),
            Self::Hours => "a whole number of hours".into(),
            Self::TimeOfDay => "a time such as 22:00 or 10pm, or off".into(),
            Self::OneOf([others @ .., last]) => format!("{} or {last}", others.join(", ")),
            _ => "one line of text".into(),
        }
    }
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

    /// Stricter than loading, which takes any unknown word for a switch that is on.
    pub fn check(self, value: &str) -> Result<()> {
        let is_allowed = match self.kind() {
            Kind::Switch => means_on(value) || means_off(value),
            Kind::Text | Kind::Path | Kind::Command => !value.contains(is_disruptive),
            kind => kind.number(value).is_some(),
        };
        ensure!(is_allowed, "{} takes {}, not `{value}`", self.variable(), self.kind().wanted());
        Ok(())
    }

    /// Empty if there is none, or if it depends on other things.
    pub fn default_value(self) -> String {
        let rules = Rules::default();
        match (self, self.kind()) {
            (Self::DebtMax, _) => rules.debt_max.to_string(),
            (Self::ErrWeight, _) => rules.error_weight.to_string(),
            (Self::IdleThreshold, _) => rules.idle_threshold.to_string(),
            (Self::NightMult, _) => rules.night_multiplier.to_string(),
            (Self::RepWeight, _) => rules.rep_weight.to_string(),
            (Self::RestHalfLife, _) => rules.rest_half_life.to_string(),
            (Self::WeekHours, _) => rules.week_hours.to_string(),
            (Self::Lang, _) => "en".into(),
            (_, Kind::Number) => "0".into(),
            (_, Kind::Switch | Kind::TimeOfDay) => "off".into(),
            (_, Kind::OneOf(words)) => words[0].into(),
            _ => String::new(),
        }
    }

    pub fn check_is_for_a_file(self) -> Result<()> {
        let is_for_the_environment =
            matches!(self, Self::Home | Self::Now | Self::Reset | Self::Seed);
        ensure!(!is_for_the_environment, "{} works only in the environment", self.variable());
        Ok(())
    }
}
