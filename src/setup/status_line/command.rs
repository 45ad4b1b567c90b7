//! The status-line command that setup writes. It is plain shell, so that a neighbour keeps working
//! without canary. It is one simple command, so that another tool can put itself in front. And it
//! holds all that is needed to undo it, so that it can be removed on any machine.

use std::fmt;

use super::launcher::Launcher;
use crate::shells::posix;

/// This gives the payload to the neighbour, which is `$1`, and then to canary. The dot keeps the
/// shell from stripping the payload's final newline.
const SHARE_PAYLOAD: &str = r#"payload=$(cat; echo .); printf %s "${payload%.}" | "$0" -c "$1"; printf %s "${payload%.}" | "#;
/// This keeps the command silent when the settings are synced to a machine with no canary.
const IGNORE_FAILURE: &str = " 2>/dev/null || :";
/// This becomes `$0`, so that the neighbour runs in the same kind of shell as before.
const HOST_SHELL: &str = r#""${BASH:-sh}""#;
const ADDED: &str = "canary added refreshInterval ";

#[derive(Debug, Default, PartialEq)]
pub struct OurCommand {
    pub launcher: Launcher,
    /// The command that was there before, whole. It is empty if there was none.
    pub neighbour: String,
    /// The `refreshInterval` that setup added beside a neighbour.
    pub added_interval: Option<u64>,
}

impl OurCommand {
    /// Parses a command that any version of setup wrote, or a bare call of canary.
    ///
    /// Returns `None` for anybody else's command, even one that holds ours.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim();
        Self::current(line).or_else(|| Self::from_version_0_1(line))
    }

    /// Parses a command that setup wrote.
    ///
    /// Returns `None` for a bare call too, which the person or another tool wrote.
    pub fn written_by_setup(line: &str) -> Option<Self> {
        let is_bare = Launcher::parse(line.trim()).is_some_and(|launcher| !launcher.is_marked());
        if is_bare { None } else { Self::parse(line) }
    }

    /// Parses the command that this version or version 0.2 wrote.
    fn current(line: &str) -> Option<Self> {
        let command = match &shlex::split(line)?[..] {
            // Version 0.2 wrote it without the ending.
            [_, _, script] if line == format!("sh -c {}", quote(script)) => {
                return Self::alone(script.strip_suffix(IGNORE_FAILURE).unwrap_or(script));
            }
            [_, _, script, _, neighbour] => {
                let (call, note) =
                    script.strip_prefix(SHARE_PAYLOAD)?.rsplit_once(IGNORE_FAILURE)?;
                Self {
                    launcher: Launcher::parse(call)?,
                    neighbour: neighbour.clone(),
                    added_interval: note.rsplit(' ').next()?.parse().ok(),
                }
            }
            _ => return None,
        };
        if command.to_string() == line { Some(command) } else { None }
    }

    /// Parses the command that version 0.1 wrote, or a bare `canary statusline`.
    fn from_version_0_1(line: &str) -> Option<Self> {
        const FEED: &str = r#"printf %s "${canary_payload%.}" | "#;
        let note = line.strip_prefix(&format!(": {ADDED}")).and_then(|rest| rest.split_once("; "));
        let (added_interval, line) = match note {
            Some((seconds, rest)) => (Some(seconds.parse().ok()?), rest),
            None => (None, line),
        };
        let start = format!("canary_payload=$(cat; echo .); {FEED}(eval ");
        let Some(rest) = line.strip_prefix(&start) else { return Self::alone(line) };
        let (quoted, call) =
            rest.strip_suffix(IGNORE_FAILURE)?.rsplit_once(&format!("); {FEED}"))?;
        let neighbour = shlex::split(quoted)?.pop().filter(|word| quote(word) == quoted)?;
        Some(Self { launcher: Launcher::parse(call)?, neighbour, added_interval })
    }

    /// Parses a call that has no neighbour.
    fn alone(call: &str) -> Option<Self> {
        let launcher = Launcher::parse(call).filter(Launcher::is_ours_or_bare)?;
        Some(Self { launcher, ..Self::default() })
    }
}

impl fmt::Display for OurCommand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let call = format!("{}{}", self.launcher.variables, self.launcher.call);
        if self.neighbour.is_empty() {
            return write!(out, "sh -c {}", quote(&(call + IGNORE_FAILURE)));
        }
        let note = self.added_interval.map(|seconds| format!(" # {ADDED}{seconds}"));
        let script = format!("{SHARE_PAYLOAD}{call}{IGNORE_FAILURE}{}", note.unwrap_or_default());
        write!(out, "sh -c {} {HOST_SHELL} {}", quote(&script), quote(&self.neighbour))
    }
}

fn quote(text: &str) -> String {
    String::from_utf8_lossy(&posix::quote(text.as_bytes())).into()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;
    use crate::setup::status_line::launcher::program;

    #[test]
    fn a_bare_call_is_ours() {
        for line in ["canary statusline", " '/opt/a b/canary'  statusline\n"] {
            assert_eq!(OurCommand::parse(line).unwrap().neighbour, "", "{line}");
        }
    }

    #[test]
    fn anything_more_is_somebody_elses() {
        for line in [
            "echo canary statusline",
            "my-canary statusline",
            "CANARY_ASCII=1 canary statusline",
            "PATH=/opt/bin canary statusline",
            "canary statusline # the bird",
            "canary statusline | sed 1d",
            "badge; canary statusline",
            "bash -c 'canary statusline'",
            "meter sh -c 'canary statusline'",
            ": canary added refreshInterval 1; canary statusline; badge",
            "statusline",
        ] {
            assert_eq!(OurCommand::parse(line), None, "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn any_neighbour_and_any_path_survive_a_round_trip(
            neighbour in r#"[a-z][ -~é\n]{0,20}"#,
            path in r#"(/home)?(/[ab $"'`\\:;|é]{1,4}){1,2}(/canary)?"#,
            added_interval: Option<u64>,
        ) {
            let program = program(Path::new(&path), Path::new("/home")).unwrap();
            let launcher = Launcher { variables: "A='b c' ".into(), call: program + " statusline" };
            let command = OurCommand { launcher, neighbour, added_interval };
            prop_assert_eq!(OurCommand::parse(&command.to_string()), Some(command));
        }
    }
}
