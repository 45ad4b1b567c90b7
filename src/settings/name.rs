//! The table of settings: the name of each, what it takes, and what it does.

use anyhow::{Context, Result, anyhow, ensure};

use crate::fatigue::Rules;
use crate::hours::WorkHours;
use crate::text::{is_disruptive, means_off, means_on, nearest, suggestion};
use crate::time::ClockTime;

const PREFIX: &str = "CANARY_";

/// What a setting takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Switch,
    Number,
    Hours,
    TimeOfDay,
    WorkHours,
    /// Any word for on means the first, and any word for off means the last.
    OneOf(&'static [&'static str]),
    Text,
    Path,
    Command,
}

macro_rules! names {
    ($($name:ident = $variable:literal, $kind:expr, $about:literal;)*) => {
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

            /// Says what the setting does, for `canary config` and the manual page.
            pub fn about(self) -> &'static str {
                match self { $(Self::$name => $about,)* }
            }
        }
    };
}

names! {
    Agents = "CANARY_AGENTS", Text, "The programs that the aviary lists";
    Ascii = "CANARY_ASCII", Switch, "Draw in ASCII";
    Calls = "CANARY_CALLS", OneOf(&["on", "off"]),
        "Whether the watcher counts calls, by asking if a microphone is in use";
    ChronoFile = "CANARY_CHRONO_FILE", Path, "Where to find an earlier version's body clock";
    ChronoOffset = "CANARY_CHRONO_OFFSET", Hours,
        "The body clock's offset in whole hours, in place of the learned one";
    Compact = "CANARY_COMPACT", Switch, "Draw on one row";
    DayHours = "CANARY_DAY_HOURS", Number,
        "Hours of work since sleep beyond these add to the score; 0 turns that off";
    DeadAbsolute = "CANARY_DEAD_ABSOLUTE", Switch, "Let the score pass 90 even on a usual day";
    DebtMax = "CANARY_DEBT_MAX", Number, "The most that earlier days can add to the score";
    Disabled = "CANARY_DISABLED", Switch, "Draw nothing and record no work";
    ErrWeight = "CANARY_ERR_WEIGHT", Number, "Points for each failed tool call";
    HistoryFile = "CANARY_HISTORY_FILE", Path, "Where to find an earlier version's daily peaks";
    Home = "CANARY_HOME", Path, "The state folder, in place of ~/.canary (environment only)";
    IdleThreshold = "CANARY_IDLE_THRESHOLD", Number,
        "The longest gap, in seconds, that is still work";
    Lang = "CANARY_LANG", Text, "The language that the bird speaks: en, it or fr";
    MinScore = "CANARY_MIN_SCORE", Number, "Draw the bird only from this score up";
    NightMult = "CANARY_NIGHT_MULT", Number,
        "The score's multiplier at the bottom of the night, in percent";
    NoAnim = "CANARY_NO_ANIM", Switch, "Play the demo and the installer without moving the cursor";
    Now = "CANARY_NOW", Text, "A fake clock, in Unix seconds or RFC 3339 (environment only)";
    OnChange = "CANARY_ON_CHANGE", Command, "A shell command to run at each change of band";
    PhraseDir = "CANARY_PHRASE_DIR", Path, "A folder of lines that replaces the shipped ones";
    PlayPrograms = "CANARY_PLAY_PROGRAMS", Text,
        "More programs that are for play, as `canary watch --programs` names them";
    Presence = "CANARY_PRESENCE", OneOf(&["watch", "off"]),
        "Whether the watcher runs, to see other windows and calls: watch or off";
    Programs = "CANARY_PROGRAMS", OneOf(&["on", "off"]),
        "Whether the watcher asks which program is in front or recording, to tell work from play";
    Prompt = "CANARY_PROMPT", OneOf(&["always", "change", "variable", "off"]),
        "When to draw above the prompt: always, change, variable or off";
    Quiet = "CANARY_QUIET", Switch, "Never speak";
    RepWeight = "CANARY_REP_WEIGHT", Number, "Points for each command that an agent repeats";
    ReserveCols = "CANARY_RESERVE_COLS", Number, "Columns to leave free beside the bird";
    Reset = "CANARY_RESET", Switch,
        "Start today's score over at the next prompt (environment only)";
    RestHalfLife = "CANARY_REST_HALF_LIFE", Number,
        "The half-life of the score during a break, in seconds";
    Seed = "CANARY_SEED", Text, "A fixed random seed (environment only)";
    ShowScore = "CANARY_SHOW_SCORE", Switch, "Draw the score beside the bird";
    StopAt = "CANARY_STOP_AT", TimeOfDay,
        "A time, such as 22:00, after which the bird shows that you are past it";
    Sync = "CANARY_SYNC", Command, "The ssh hosts and folders that the watcher syncs with";
    Textbook = "CANARY_TEXTBOOK", Switch,
        "Count every action, and make no allowance for nights, long days or long weeks";
    WeekHours = "CANARY_WEEK_HOURS", Number,
        "Hours a week beyond these add to the score; 0 turns that off";
    Windows = "CANARY_WINDOWS", OneOf(&["on", "off"]),
        "On WSL, whether the watcher runs PowerShell to see the Windows desktop and its calls";
    WorkHours = "CANARY_WORK_HOURS", WorkHours,
        "When time at the screen is work: auto, always, off, or as in mon-fri 9:00-17:30";
    WorkPrograms = "CANARY_WORK_PROGRAMS", Text,
        "More programs that are for work, as `canary watch --programs` names them";
}

impl Kind {
    /// Parses a value as a count, hours, or seconds since midnight.
    ///
    /// Returns `None` if the value is not allowed.
    pub fn number(self, text: &str) -> Option<i64> {
        match self {
            Self::TimeOfDay if means_off(text) => Some(-1),
            Self::TimeOfDay => match ClockTime::parse(text)? {
                // A bare 10 could be the morning or the evening.
                ClockTime::Bare(_) if text.parse::<u8>().is_ok() => None,
                time => Some(time.by_daylight()),
            },
            _ if means_off(text) => Some(0),
            Self::Hours => text.parse::<i32>().ok().map(i64::from),
            _ => text.parse::<u32>().ok().map(i64::from),
        }
    }

    /// Finds which of a `OneOf`'s words the text means.
    ///
    /// Returns `None` if it means none of them.
    pub fn word(self, text: &str) -> Option<&'static str> {
        let Self::OneOf(words) = self else { return None };
        if means_off(text) {
            words.last().copied()
        } else if means_on(text) {
            words.first().copied()
        } else {
            words.iter().copied().find(|word| word.eq_ignore_ascii_case(text))
        }
    }

    /// Says what the setting takes, for a message.
    pub fn wanted(self) -> String {
        match self {
            Self::Switch => "on or off".into(),
            Self::Number => "a whole number, 0 or more".into(),
            Self::Hours => "a whole number of hours".into(),
            Self::TimeOfDay => "a time such as 22:00 or 10pm, or off".into(),
            Self::WorkHours => "auto, always, off, or hours such as mon-fri 9:00-17:30".into(),
            Self::OneOf([others @ .., last]) => format!("{} or {last}", others.join(", ")),
            _ => "one line of text".into(),
        }
    }
}

impl Name {
    /// Parses a name in any letter case, with or without its prefix.
    ///
    /// Fails, suggesting the nearest name, if there is no such setting.
    pub fn parse(typed: &str) -> Result<Self> {
        let upper = typed.to_ascii_uppercase();
        let variable = format!("{PREFIX}{}", upper.strip_prefix(PREFIX).unwrap_or(&upper));
        Self::ALL.iter().copied().find(|name| name.variable() == variable).ok_or_else(|| {
            let hint = suggestion(&variable, Self::variables());
            anyhow!("{typed} is not a setting{hint}")
        })
    }

    /// Returns a complaint if a variable looks like a misspelt setting. Other names with the prefix
    /// may belong to other programs.
    pub fn misspelt(variable: &str) -> Option<String> {
        let meant = nearest(&variable.to_ascii_uppercase(), Self::variables())?;
        if meant == variable {
            return None;
        }
        Some(format!("{variable} is not a setting (did you mean {meant}?)"))
    }

    pub fn variables() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|name| name.variable())
    }

    /// Checks a value that is about to be saved. This is stricter than loading, which takes any
    /// unknown word to turn a switch on.
    pub fn check(self, value: &str) -> Result<()> {
        let is_allowed = match self.kind() {
            Kind::Switch => means_on(value) || means_off(value),
            Kind::Text | Kind::Path | Kind::Command => !value.contains(is_disruptive),
            Kind::OneOf(_) if self == Self::Presence && means_on(value) => false,
            Kind::OneOf(_) => self.kind().word(value).is_some(),
            Kind::WorkHours => {
                let wanted = format!("{} takes {}", self.variable(), self.kind().wanted());
                WorkHours::parse(value).context(wanted)?;
                true
            }
            kind => kind.number(value).is_some(),
        };
        ensure!(is_allowed, "{} takes {}, not `{value}`", self.variable(), self.kind().wanted());
        Ok(())
    }

    /// Returns the default as text, which is empty if there is none or it depends on other things.
    pub fn default_value(self) -> String {
        let rules = Rules::default();
        match (self, self.kind()) {
            (Self::DayHours, _) => rules.day_hours.to_string(),
            (Self::DebtMax, _) => rules.debt_max.to_string(),
            (Self::ErrWeight, _) => rules.error_weight.to_string(),
            (Self::IdleThreshold, _) => rules.hours.idle_threshold.to_string(),
            (Self::NightMult, _) => rules.night_multiplier.to_string(),
            (Self::RepWeight, _) => rules.rep_weight.to_string(),
            (Self::RestHalfLife, _) => rules.rest_half_life.to_string(),
            (Self::WeekHours, _) => rules.week_hours.to_string(),
            (Self::Lang, _) => "en".into(),
            (Self::WorkHours, _) => "auto".into(),
            (_, Kind::Number) => "0".into(),
            (Self::Presence | Self::Programs | Self::Windows, _) => "off".into(),
            (_, Kind::Switch | Kind::TimeOfDay) => "off".into(),
            (_, Kind::OneOf(words)) => words[0].into(),
            _ => String::new(),
        }
    }

    pub fn is_environment_only(self) -> bool {
        matches!(self, Self::Home | Self::Now | Self::Reset | Self::Seed)
    }

    /// Fails if the setting works only in the environment.
    pub fn check_allowed_in_file(self) -> Result<()> {
        ensure!(!self.is_environment_only(), "{} works only in the environment", self.variable());
        Ok(())
    }
}
