//! Reads a hook's arguments without clap, whose start-up would be a quarter of a prompt's time.
//! What makes no sense is left out, so that the bird is still drawn.

use std::borrow::Cow;
use std::ffi::OsString;
use std::str::FromStr;

use super::Hook;
use super::syntax::{Flag, HOOKS, Operand, Syntax};

/// What a hook's command line asks for.
#[derive(Debug, PartialEq)]
pub enum Request<'a> {
    Run(Hook<'a>),
    Help { hook_name: &'static str },
}

impl<'a> Request<'a> {
    /// Reads the process's arguments. Returns `None` if they name no hook.
    pub fn read(args: &'a [OsString]) -> Option<Self> {
        let [_, name, words @ ..] = args else { return None };
        let syntax = HOOKS.iter().find(|syntax| name == syntax.name)?;
        let arguments = Arguments::read(syntax, words);
        if arguments.asks_for_help {
            return Some(Self::Help { hook_name: syntax.name });
        }
        Some(Self::Run((syntax.hook)(&arguments)))
    }
}

/// The words after a hook's name, with the flags that were found among them.
pub struct Arguments<'a> {
    words: &'a [OsString],
    /// Each flag's name and value, in the order given. A flag that takes no value has an empty one.
    flags: Vec<(&'static str, Cow<'a, str>)>,
    asks_for_help: bool,
}

impl<'a> Arguments<'a> {
    fn read(syntax: &Syntax, words: &'a [OsString]) -> Self {
        // Only the first word can be the hook's own: in `record ls -h`, the `-h` is for `ls`.
        let own_words =
            if syntax.operand == Operand::CommandText { words.len().min(1) } else { words.len() };
        let mut rest = words[..own_words].iter().map(|word| word.to_string_lossy()).peekable();
        let mut arguments = Self { words, flags: Vec::new(), asks_for_help: false };
        let mut is_after_separator = false;
        while let Some(word) = rest.next() {
            if word == "--" {
                is_after_separator = true;
            }
            if is_help(&word) && !is_after_separator {
                arguments.asks_for_help = true;
            }
            let Some((flag, attached)) = flag_in(&word, syntax) else { continue };
            let value = match (&flag.value, attached) {
                (None, None) => Some(Cow::default()),
                (None, Some(_)) => None,
                (Some(_), Some(attached)) => Some(attached.to_owned().into()),
                (Some(value), None) => rest.next_if(|next| value.is_text || !is_help(next)),
            };
            if let Some(value) = value {
                arguments.flags.push((flag.name, value));
            }
        }
        arguments
    }

    pub fn has(&self, flag: &Flag) -> bool {
        self.flags.iter().any(|(name, _)| *name == flag.name)
    }

    /// Parses the flag's last value. Returns `None` if it has none, or one that makes no sense.
    pub fn value<T: FromStr>(&self, flag: &Flag) -> Option<T> {
        let (_, value) = self.flags.iter().rfind(|(name, _)| *name == flag.name)?;
        value.parse().ok()
    }

    pub fn agent_name(&self) -> &'a str {
        self.words.first().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn command_text(&self) -> &'a [OsString] {
        self.words.strip_prefix(&["--".into()]).unwrap_or(self.words)
    }
}

fn is_help(word: &str) -> bool {
    word == "--help" || word == "-h"
}

/// Finds the flag that a word names, with the value after its `=` if it has one.
fn flag_in<'w>(word: &'w str, syntax: &Syntax) -> Option<(&'static Flag, Option<&'w str>)> {
    let mut parts = word.strip_prefix("--")?.splitn(2, '=');
    let name = parts.next()?;
    let flag = syntax.flags.iter().find(|flag| flag.name == name)?;
    Some((flag, parts.next()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::shells::Report;

    fn args(line: &str) -> Vec<OsString> {
        format!("canary {line}").split(' ').map(OsString::from).collect()
    }

    #[track_caller]
    fn assert_runs(line: &str, hook: Hook) {
        assert_eq!(Request::read(&args(line)), Some(Request::Run(hook)));
    }

    #[test]
    fn every_flag_of_a_prompt_reaches_its_report() {
        let report = Report {
            ran_for: Some(7),
            length: Some(12),
            receipt: true,
            fresh_row: true,
            late: Some("1773043200:300".parse().unwrap()),
            showed: Some(String::new()),
            terminal_not_ready: true,
        };
        assert_runs(
            "prompt --ran-for 7 --length=12 --receipt --fresh-row --late 1773043200:300 --showed= --unseen",
            Hook::Prompt(report),
        );
    }

    #[test]
    fn help_is_found_where_a_number_was_due() {
        let help = Request::Help { hook_name: "prompt" };
        assert_eq!(Request::read(&args("prompt --ran-for -h")), Some(help));
    }

    #[test]
    fn a_format_is_text_whatever_it_says() {
        assert_runs("line --format --help", Hook::Line { format: Some("--help".into()) });
    }

    #[test]
    fn what_follows_the_separator_never_asks_for_help() {
        assert_runs("statusline -- other --help", Hook::StatusLine);
    }

    #[test]
    fn a_switch_with_a_value_is_left_out() {
        assert_runs("here --call=no", Hook::Here { is_call: false });
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn junk_around_the_flags_costs_none_of_them(
            ran_for: u32, length: usize, before in "[-=:0-9aé ]{0,14}", after in "[-=:0-9aé ]{0,14}"
        ) {
            let report = Report { ran_for: Some(ran_for), length: Some(length), ..Report::default() };
            let line = format!("prompt {before} --ran-for={ran_for} --length {length} {after}");
            assert_runs(&line, Hook::Prompt(report));
        }
    }
}
