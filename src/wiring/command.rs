//! The status line's command. It is plain shell, so that a neighbour keeps working without canary,
//! and it holds all that is needed to undo it, so that it can be removed on any machine.

use std::fmt;

use super::Launcher;
use super::script::{after_keywords, commands, stages, unquote, words};
use crate::shell::Shell;

/// A command that does nothing, and records the interval that install added.
const NOTE: &str = ": canary added refreshInterval ";
/// The dot keeps the payload's final newline from being stripped.
const KEEP_PAYLOAD: &str = "canary_payload=$(cat; echo .)";
const FEED_PAYLOAD: &str = r#"printf %s "${canary_payload%.}""#;

#[derive(Debug, Default, PartialEq)]
pub struct StatusCommand {
    /// Whatever else the status line runs; empty if nothing.
    pub other: String,
    pub launcher: Option<Launcher>,
    pub added_interval: Option<u64>,
    /// Assignments that someone put before canary, such as `CANARY_ASCII=1 `.
    variables: String,
}

impl StatusCommand {
    /// Reads our own command, the earlier tool's, or anybody else's.
    pub fn parse(line: &str) -> Self {
        let mut parsed = Self::default();
        let mut kept: Vec<(String, &str)> = Vec::new();
        let commands = commands(line);
        let is_compound =
            commands.iter().any(|(text, _)| after_keywords(text).len() < text.trim_start().len());
        let mut pieces = commands.iter().copied().peekable();
        while let Some((text, mut separator)) = pieces.next() {
            let command = after_keywords(text);
            let stages = stages(command);
            if let Some(seconds) = command.strip_prefix(NOTE) {
                parsed.added_interval = seconds.trim().parse().ok();
            } else if let Some(other) = shared_command(&stages) {
                kept.push((other, "\n"));
            } else if let Some((variables, launcher)) = canary_call(&stages) {
                (parsed.variables, parsed.launcher) = (variables, Some(launcher));
                let forgives = |(next, _): &(&str, &str)| {
                    separator == "||" && matches!(next.trim(), ":" | "true")
                };
                separator = pieces.next_if(forgives).map_or(separator, |(_, after)| after);
                // Where other commands hang on it, a command that does nothing takes its place.
                let is_guarded =
                    kept.last().is_some_and(|(_, before)| matches!(*before, "&&" | "||"));
                if is_compound || separator == "||" || is_guarded && pieces.peek().is_some() {
                    kept.push((format!("{}:", &text[..text.len() - command.len()]), separator));
                }
            } else if command.trim() != KEEP_PAYLOAD && (is_compound || !command.is_empty()) {
                kept.push((
                    if kept.is_empty() { text.trim_start() } else { text }.into(),
                    separator,
                ));
            }
        }
        if parsed.launcher.is_none() {
            return Self {
                other: if line.trim().is_empty() { "" } else { line }.into(),
                ..Self::default()
            };
        }
        if let Some((text, separator)) = kept.last_mut() {
            if *separator != "\n" {
                text.truncate(text.trim_end().len());
            }
            *separator = "";
        }
        parsed.other = kept.into_iter().map(|(text, separator)| text + separator).collect();
        parsed
    }
}

impl fmt::Display for StatusCommand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(seconds) = self.added_interval {
            write!(out, "{NOTE}{seconds}; ")?;
        }
        let launcher = self.launcher.as_ref().map(Launcher::to_string).unwrap_or_default();
        let canary = format!("{}{launcher}", self.variables);
        if self.other.is_empty() {
            return out.write_str(&canary);
        }
        let other = quote(&self.other);
        write!(
            out,
            "{KEEP_PAYLOAD}; {FEED_PAYLOAD} | (eval {other}); {FEED_PAYLOAD} | {canary} 2>/dev/null || :"
        )
    }
}

fn shared_command(stages: &[&str]) -> Option<String> {
    let [FEED_PAYLOAD, runner] = stages else { return None };
    Some(unquote(runner.strip_prefix("(eval ")?.strip_suffix(')')?))
}

/// `[FEEDER |] [NAME=value…] [PATH/]canary statusline [REDIRECTION…]`
fn canary_call(stages: &[&str]) -> Option<(String, Launcher)> {
    let (call, feeders) = stages.split_last()?;
    let only_feeds =
        |stage: &&str| matches!(words(stage).first(), Some(&("cat" | "echo" | "printf")));
    let is_an_assignment = |word: &str| {
        word.split_once('=').is_some_and(|(name, _)| {
            name.bytes().all(|it| it == b'_' || it.is_ascii_alphanumeric())
        })
    };
    let words = words(call);
    let (assignments, rest) =
        words.split_at(words.iter().position(|word| !is_an_assignment(word))?);
    let ([program, "statusline", after @ ..] | ["exec", program, "statusline", after @ ..]) = rest
    else {
        return None;
    };
    let is_canary = unquote(program).rsplit('/').next() == Some("canary")
        || assignments.contains(&Launcher::RENAMED);
    let is_plain = after.iter().all(|word| word.contains('>') || *word == "/dev/null");
    (is_canary && is_plain && feeders.iter().all(only_feeds)).then(|| {
        let search_path =
            assignments.iter().find_map(|it| it.strip_prefix("PATH=")).map(String::from);
        let own =
            assignments.iter().filter(|it| !it.starts_with("PATH=") && **it != Launcher::RENAMED);
        (
            own.map(|it| format!("{it} ")).collect(),
            Launcher { search_path, program: (*program).into() },
        )
    })
}

fn quote(text: &str) -> String {
    String::from_utf8_lossy(&Shell::Bash.quote(text.as_bytes())).into()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_earlier_tools_segment_is_cut_out_of_whatever_it_was_joined_to() {
        for (line, other) in [
            ("canary statusline", ""),
            ("exec '/opt/a b/canary' statusline 2> /dev/null || true", ""),
            ("badge; ~/.local/bin/canary statusline", "badge"),
            ("canary statusline && badge 'a; b'", "badge 'a; b'"),
            ("a && b ; cat | \"$HOME/bin/canary\" statusline; c", "a && b ; c"),
            ("test -f x && canary statusline; b", "test -f x && :; b"),
            ("a; canary statusline || echo none", "a; :|| echo none"),
            ("if a; then canary statusline; fi", "if a; then :; fi"),
            ("a; if b; then\n  canary statusline\nfi", "a; if b; then\n  :\nfi"),
            ("a # it's\ncanary statusline", "a # it's"),
        ] {
            let parsed = StatusCommand::parse(line);
            assert_eq!((parsed.launcher.is_some(), parsed.other.as_str()), (true, other), "{line}");
        }
    }

    #[test]
    fn a_command_that_merely_contains_the_word_is_somebody_elses() {
        for line in [
            "echo canary statusline",
            "my-canary statusline",
            "canary-deploy statusline; ~/canary/statusline.sh",
            "echo \"a; canary statusline; $(b \";\")\"",
            "echo a\\; canary statusline",
            "a # b; canary statusline",
            "{ a; canary statusline; } | sed 1d",
            "canary statusline | sed 1d",
            "filter | canary statusline",
        ] {
            assert_eq!(
                StatusCommand::parse(line),
                StatusCommand { other: line.into(), ..Default::default() }
            );
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn any_neighbour_and_any_path_survive_a_round_trip(
            other in r#"([a-z][ -~é\n]{0,20})?"#,
            path in r#"(/home)?(/[ab $"'`\\:;|é]{1,4}){1,2}(/canary)?"#,
            added_interval: Option<u64>,
        ) {
            let launcher = Some(Launcher::of(Path::new(&path), Path::new("/home")).unwrap());
            let command = StatusCommand { other, launcher, added_interval, variables: "A='b c' ".into() };
            prop_assert_eq!(StatusCommand::parse(&command.to_string()), command);
        }
    }
}
