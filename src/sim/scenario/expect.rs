//! `expect` lines: the claims of a scenario, which blessing a golden cannot change.

use std::cmp::Ordering::{self, Greater, Less};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::text::{first_word, suggestion, unquoted};

/// Each name, and its place in `canary status --json`.
const FIELDS: [(&str, &str); 21] = [
    ("band", "/band"),
    ("score", "/score"),
    ("kss", "/kss"),
    ("nights", "/nights"),
    ("trend", "/trend"),
    ("resting", "/resting"),
    ("debt", "/terms/debt"),
    ("actions-share", "/pace/actions"),
    ("errors-share", "/pace/errors"),
    ("night-percent", "/terms/night_percent"),
    ("minutes", "/today/active_minutes"),
    ("commands", "/today/commands"),
    ("turns", "/today/turns"),
    ("errors", "/today/errors"),
    ("reps", "/today/reps"),
    ("peak", "/today/peak"),
    ("highest", "/today/highest"),
    ("actions-points", "/terms/actions"),
    ("errors-points", "/terms/errors"),
    ("long-day-points", "/terms/long_day"),
    ("week-hours", "/weeks/hours"),
];

#[derive(Clone, Debug)]
pub enum Expectation {
    /// The last frame holds this text, or does not.
    Frame {
        text: String,
        shown: bool,
    },
    Field {
        name: &'static str,
        pointer: &'static str,
        test: Test,
    },
}

#[derive(Clone, Debug)]
pub enum Test {
    Is(String),
    Compares(Ordering, f64),
    /// The value may be off by two.
    Near(f64),
}

impl Expectation {
    pub fn parse(text: &str) -> Result<Self> {
        let (subject, rest) = first_word(text);
        let subject = subject.to_lowercase();
        ensure!(!unquoted(rest).is_empty(), "expected a line like `expect band worn`");
        if subject == "shows" || subject == "hides" {
            return Ok(Self::Frame { text: unquoted(rest).into(), shown: subject == "shows" });
        }
        let Some((name, pointer)) = FIELDS.into_iter().find(|&(name, _)| name == subject) else {
            let known = FIELDS.into_iter().map(|(name, _)| name).chain(["shows", "hides"]);
            bail!("cannot expect `{subject}`{}", suggestion(&subject, known));
        };
        let rest = unquoted(rest).to_lowercase();

        let test = match first_word(&rest) {
            ("under", bound) => Test::Compares(Less, decimal(bound)?),
            ("over", bound) => Test::Compares(Greater, decimal(bound)?),
            ("near", figure) => Test::Near(decimal(figure)?),
            _ => Test::Is(rest),
        };
        Ok(Self::Field { name, pointer, test })
    }

    pub fn check(&self, last_frame: &str, status: impl FnOnce() -> Result<Value>) -> Result<()> {
        match self {
            Self::Frame { text, shown } => {
                let verb = if *shown { "show" } else { "hide" };
                let holds = last_frame.contains(text) == *shown;
                ensure!(
                    holds,
                    "expected the last frame to {verb} `{text}`, but it is `{last_frame}`"
                );
            }
            Self::Field { name, pointer, test } => {
                let found = status()?.pointer(pointer).cloned().unwrap_or_default();
                let shown = found.as_str().map_or_else(|| found.to_string(), String::from);
                ensure!(
                    test.holds(&found, &shown),
                    "expected {name} {}, but it is {shown}",
                    test.wording()
                );
            }
        }
        Ok(())
    }
}

impl Test {
    /// Says whether a field passes. `shown` is its value as text.
    fn holds(&self, found: &Value, shown: &str) -> bool {
        match self {
            Self::Is(wanted) => shown == wanted,
            Self::Near(figure) => found.as_f64().is_some_and(|value| (value - figure).abs() <= 2.0),
            Self::Compares(side, bound) => {
                found.as_f64().is_some_and(|value| value.total_cmp(bound) == *side)
            }
        }
    }

    fn wording(&self) -> String {
        match self {
            Self::Is(wanted) => wanted.clone(),
            Self::Near(figure) => format!("within 2 of {figure}"),
            Self::Compares(Less, bound) => format!("under {bound}"),
            Self::Compares(_, bound) => format!("over {bound}"),
        }
    }
}

fn decimal(text: &str) -> Result<f64> {
    text.parse().ok().with_context(|| format!("`{text}` is not a number"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn verdict(text: &str) -> Result<(), String> {
        let status = || Ok(json!({"band": "worn", "score": 74, "resting": false}));
        Expectation::parse(text)
            .and_then(|it| it.check("a bird", status))
            .map_err(|it| it.to_string())
    }

    #[test]
    fn true_claims_pass() {
        for claim in [
            "Band 'Worn'",
            "score 74",
            "score over 73",
            "score near 72",
            "score under 75",
            "resting false",
        ] {
            assert_eq!(verdict(claim), Ok(()), "{claim}");
        }
        assert_eq!([verdict("shows bird"), verdict("hides cat")], [Ok(()), Ok(())]);
    }

    #[test]
    fn false_and_malformed_claims_say_why() {
        for (claim, message) in [
            ("band dead", "expected band dead, but it is worn"),
            ("score over 74", "expected score over 74, but it is 74"),
            ("score under 74", "expected score under 74, but it is 74"),
            ("score near 77", "expected score within 2 of 77, but it is 74"),
            ("band over 1", "expected band over 1, but it is worn"),
            ("shows cat", "expected the last frame to show `cat`, but it is `a bird`"),
            ("hides bird", "expected the last frame to hide `bird`, but it is `a bird`"),
            ("score over many", "`many` is not a number"),
            ("scroe 5", "cannot expect `scroe` (did you mean score?)"),
            ("band", "expected a line like `expect band worn`"),
        ] {
            assert_eq!(verdict(claim), Err(message.into()));
        }
    }
}
