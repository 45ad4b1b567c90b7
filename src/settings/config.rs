//! Reads and edits a config file: `NAME=value` lines, as a person would write them for a shell.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Kind, Name};
use crate::os::files;
use crate::text::unquoted;

/// A file that is not a config at all should not bury the terminal.
const MAX_WARNINGS: usize = 10;

#[derive(Default)]
pub struct Config {
    pub path: PathBuf,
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
        let mut config = Self { path: path.into(), ..Self::default() };
        for (number, line) in crate::text::meaningful_lines(text) {
            match assignment(line) {
                Ok((name, value)) => {
                    config.values.insert(name, value);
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

/// Returns a config's text with one setting changed or, with no value, taken out. Comments stay.
pub fn edited(text: &str, name: Name, value: Option<&str>) -> String {
    let (byte_order_mark, text) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
    let written = value.map(|value| quoted(name, value));
    let mut result = String::from(byte_order_mark);
    let mut was_there = false;
    for line in text.split_inclusive('\n').flat_map(split_at_bare_returns) {
        let sets_name = assignment(line.trim()).is_ok_and(|(assigned, _)| assigned == name);
        if !sets_name {
            result += line;
            continue;
        }
        let (start, rest) = line.split_once('=').expect("an assignment has an equals sign");
        was_there = true;
        let after = &rest[without_comment(rest).trim_end().len()..];
        match &written {
            Some(value) => result += &format!("{start}={value}{after}"),
            None => result += after.trim_start(),
        }
    }
    if !was_there && let Some(value) = written {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let start = if text.is_empty() || text.ends_with(['\r', '\n']) { "" } else { newline };
        result += &format!("{start}{}={value}{newline}", name.variable());
    }
    result
}

/// Splits a line further, since a carriage return alone ends one too.
fn split_at_bare_returns(line: &str) -> Vec<&str> {
    if line.ends_with("\r\n") { vec![line] } else { line.split_inclusive('\r').collect() }
}

fn quoted(name: Name, value: &str) -> String {
    if value.chars().all(|character| character.is_alphanumeric() || "_-+.,:/~".contains(character))
    {
        value.into()
    } else if name.kind() == Kind::Command {
        format!("'{}'", value.replace('\'', r#"'"'"'"#))
    } else if value.contains('\'') {
        format!("\"{value}\"")
    } else {
        format!("'{value}'")
    }
}

/// Parses `[export] NAME=value [# comment]`.
///
/// Fails if the line has another form, or if the name is not one that a file can set.
fn assignment(line: &str) -> Result<(Name, String)> {
    let (name, value) = line.split_once('=').context("expected NAME=value")?;
    let name = match name.trim().split_once(char::is_whitespace) {
        Some((keyword, name)) if keyword.eq_ignore_ascii_case("export") => name,
        _ => name,
    };
    let name = Name::parse(name.trim())?;
    name.check_allowed_in_file()?;
    let value = without_comment(value).trim();
    if name.kind() != Kind::Command || !value.starts_with(['"', '\'']) {
        return Ok((name, unquoted(value).into()));
    }
    // The quotes in `"$HOME/tell" "$CANARY_BAND"` are the command's own.
    let one_word = shlex::split(value).filter(|words| words.len() == 1);
    Ok((name, one_word.map_or(value.into(), |words| words.concat())))
}

/// Cuts off a comment. As in a shell, that starts with a `#` that follows a space, outside quotes.
fn without_comment(value: &str) -> &str {
    let mut open_quote = None;
    let mut after_space = false;
    let mut characters = value.char_indices();
    while let Some((index, character)) = characters.next() {
        match (character, open_quote) {
            ('\\', Some('"')) => {
                // An escaped character cannot close the quote.
                characters.next();
            }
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

    #[test]
    fn a_command_keeps_its_own_quotes() {
        for (written, meant) in [
            (r#"tell "$A b""#, r#"tell "$A b""#),
            (r#""$HOME/tell" "$A""#, r#""$HOME/tell" "$A""#),
            (r#""tell \"$A #1\"" # c"#, r#"tell "$A #1""#),
        ] {
            assert_eq!(parse(&format!("on_change={written}")).get(Name::OnChange), Some(meant));
        }
    }

    #[test]
    fn an_edit_changes_one_value_and_no_other_byte() {
        let text = "\u{feff}export ascii = '1'  # why\r\n#ASCII=1\r\nASCII=1\r\nQUIET=1";
        let edit = |name, value| edited(text, name, value);
        assert_eq!(
            edit(Name::Ascii, Some("off")),
            "\u{feff}export ascii =off  # why\r\n#ASCII=1\r\nASCII=off\r\nQUIET=1"
        );
        assert_eq!(edit(Name::Ascii, None), "\u{feff}# why\r\n#ASCII=1\r\nQUIET=1");
        assert_eq!(edit(Name::Lang, Some("it")), format!("{text}\r\nCANARY_LANG=it\r\n"));
        assert_eq!(edited("LANG=it\rASCII=1\r", Name::Lang, None), "ASCII=1\r");
        assert_eq!(edited("", Name::PhraseDir, Some("/o'b")), "CANARY_PHRASE_DIR=\"/o'b\"\n");
        assert_eq!(edited("", Name::PhraseDir, Some("/a #b")), "CANARY_PHRASE_DIR='/a #b'\n");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn any_command_is_read_back_as_it_was_set(command in r#"[a-z'"$#\\ =é“”]{0,16}"#) {
            let text = edited("ON_CHANGE=old # why\n", Name::OnChange, Some(&command));
            let config = parse(&text);
            prop_assert_eq!(config.get(Name::OnChange), Some(command.as_str()));
        }

        #[test]
        fn junk_neither_hides_a_good_line_nor_floods_the_terminal(junk in "([ -~é\r]{0,12}\n){0,40}") {
            let config = parse(&format!("{junk}DEBT_MAX=7"));
            prop_assert_eq!(config.get(Name::DebtMax), Some("7"));
            prop_assert!(config.warnings.len() <= MAX_WARNINGS);
        }
    }
}
