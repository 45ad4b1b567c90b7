//! The config file: `NAME=value` lines, as a person would write them for a shell.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Name;
use crate::os::files;
use crate::text::unquoted;

/// A file that is not a config at all should not bury the terminal.
const MAX_WARNINGS: usize = 10;

#[derive(Default)]
pub struct Config {
    values: BTreeMap<Name, String>,
    pub warnings: Vec<String>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::parse(&files::read_text(path)?.unwrap_or_default(), path))
    }

    pub fn get(&self, name: Name) -> Option<&str> {
        self.values.get(&name).map(String::as_str)
    }

    fn parse(text: &str, path: &Path) -> Self {
        let mut config = Self::default();
        for (number, line) in crate::text::meaningful_lines(text) {
            match assignment(line) {
                Ok((name, value)) => {
                    config.values.insert(name, value.to_owned());
                }
                Err(error) if config.warnings.len() < MAX_WARNINGS => {
                    config.warnings.push(format!("{}:{number}: {error}", path.display()));
                }
                Err(_) => {}
            }
        }
        config
    }
}

fn assignment(line: &str) -> Result<(Name, &str)> {
    let (name, value) = line.split_once('=').context("expected NAME=value")?;
    let name = match name.trim().split_once(char::is_whitespace) {
        Some((keyword, name)) if keyword.eq_ignore_ascii_case("export") => name,
        _ => name,
    };
    let name = Name::parse(name.trim())?;
    ensure!(!name.is_environment_only(), "{} works only in the environment", name.variable());
    Ok((name, unquoted(without_comment(value).trim())))
}

/// As in a shell, a comment starts with a `#` that follows a space, outside quotes.
fn without_comment(value: &str) -> &str {
    let mut open_quote = None;
    let mut after_space = false;
    for (index, character) in value.char_indices() {
        match (character, open_quote) {
            ('#', None) if after_space => return &value[..index],
            ('"' | '\'', None) => open_quote = Some(character),
            (_, Some(quote)) if character == quote => open_quote = None,
            _ => {}
        }
        after_space = character.is_whitespace();
    }
    value
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Config {
        Config::parse(text, Path::new("config"))
    }

    #[test]
    fn every_usual_spelling_gives_the_same_value() {
        for text in [
            "CANARY_MIN_SCORE=71",
            "\r\n# quiet\r\n  export CANARY_MIN_SCORE = \"71\"  \r\n",
            "min_score='71' # only when it matters",
            "Canary_Min_Score=“71”",
            "MIN_SCORE=5\rMIN_SCORE=71\r",
        ] {
            let config = parse(text);
            assert_eq!(config.get(Name::MinScore), Some("71"), "{text}");
            assert_eq!(config.warnings, [""; 0]);
        }
    }

    #[test]
    fn a_hash_inside_a_value_is_no_comment() {
        assert_eq!(parse("HISTORY_FILE='/a #b' # c").get(Name::HistoryFile), Some("/a #b"));
        assert_eq!(parse("HISTORY_FILE=/a#b").get(Name::HistoryFile), Some("/a#b"));
    }

    #[test]
    fn each_bad_line_is_named_and_the_rest_still_count() {
        let config = parse("ascii\r\nMIN_SCOER=1\r\nNOW=5\r\nASCII=1");
        assert_eq!(config.get(Name::Ascii), Some("1"));
        assert_eq!(
            config.warnings,
            [
                "config:1: expected NAME=value",
                "config:2: MIN_SCOER is not a setting (did you mean CANARY_MIN_SCORE?)",
                "config:3: CANARY_NOW works only in the environment",
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn junk_neither_hides_a_good_line_nor_floods_the_terminal(junk in "([ -~é\r]{0,12}\n){0,40}") {
            let config = parse(&format!("{junk}DEBT_MAX=7"));
            prop_assert_eq!(config.get(Name::DebtMax), Some("7"));
            prop_assert!(config.warnings.len() <= MAX_WARNINGS);
        }
    }
}
