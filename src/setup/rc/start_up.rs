//! Which shell a person uses, and the files that it reads as it starts.

use std::path::{Path, PathBuf};

use super::lines::keeps_loading_hook;
use crate::os::{World, files};
use crate::shells::grammar::{Command, commands, is_assignment};
use crate::shells::{self, Shell};
use crate::text::meaningful_lines;

/// The manual gives the same recipe.
const RECIPE: &str = "have your shell run `canary record -- TEXT` after each command and `canary prompt` before each prompt";

/// Lists the login shell, any that its start-up files hand over to, and then any other that canary
/// was run from.
pub fn shells_in_use(world: &World) -> Vec<Shell> {
    let mut shells = shells_from_login(world);
    for &shell in Shell::all() {
        let is_running = shell.table().mark.is_some_and(|mark| world.non_empty(mark).is_some());
        if is_running && !shells.contains(&shell) {
            shells.push(shell);
        }
    }
    shells
}

fn shells_from_login(world: &World) -> Vec<Shell> {
    let mut shells = Vec::from_iter(login_shell_name(world).and_then(Shell::named));
    let mut unread = shells.clone();
    while let Some(shell) = unread.pop() {
        for path in start_up_files(world, shell) {
            let text = files::read_text(&path).ok().flatten().unwrap_or_default();
            let commands = meaningful_lines(&text).flat_map(|(_, line)| commands(line));
            for next in commands.filter_map(|command| hands_over_to(&command)) {
                if !shells.contains(&next) {
                    shells.push(next);
                    unread.push(next);
                }
            }
        }
    }
    shells
}

fn login_shell_name(world: &World) -> Option<&str> {
    Path::new(world.non_empty("SHELL")?).file_name()?.to_str()
}

/// What to tell somebody who uses none of the shells that canary has a hook for.
pub struct NoHook {
    pub problem: String,
    pub remedy: String,
}

impl NoHook {
    pub fn here(world: &World) -> Self {
        match login_shell_name(world) {
            Some(name) => {
                Self { problem: format!("canary has no hook for {name}"), remedy: RECIPE.into() }
            }
            None => Self {
                problem: "SHELL does not say which shell you use".into(),
                remedy: format!(
                    "if it is {}, run `canary setup` with its name; if not, {RECIPE}",
                    shells::in_words(Shell::all(), "or")
                ),
            },
        }
    }
}

/// Finds the shell that this command starts for the person, as `exec fish`, `exec $(which zsh) -l`
/// and plain `fish` do. A shell that is given a script does not count.
fn hands_over_to(command: &Command) -> Option<Shell> {
    // An `=` that stands alone makes an assignment, as in `$env.SHELL = /bin/zsh`.
    if command.words.iter().any(|word| word.text == "=") {
        return None;
    }
    let mut words = command.call();
    words.retain(|word| !is_prefix_or_option(word));
    let [program] = words[..] else { return None };
    let name = program.trim_end_matches([')', '`']).rsplit(['/', ' ']).next()?;
    Shell::named(name)
}

fn is_prefix_or_option(word: &str) -> bool {
    let is_option = word.starts_with(['-', '$']) && !word.contains(['/', '(']);
    matches!(word, "exec" | "env") || is_option || is_assignment(word)
}

/// Picks the start-up file that setup sees to: the person's own if that loads the hook already.
pub fn rc_file(world: &World, shell: Shell) -> PathBuf {
    let start_up = &shell.table().start_up;
    if let Some(path) = start_up.own_rc_file.map(|find| find(world)) {
        let text = files::read_text(&path).ok().flatten().unwrap_or_default();
        if meaningful_lines(&text).any(|(_, line)| keeps_loading_hook(world, line, shell)) {
            return path;
        }
    }
    (start_up.rc_file)(world)
}

/// Lists every file that the shell may read, whether or not it exists.
pub fn start_up_files(world: &World, shell: Shell) -> Vec<PathBuf> {
    (shell.table().start_up.files)(world)
}

/// Lists the start-up files, and the usual ones too, in case the person has moved theirs since setup.
pub fn possible_rc_files(world: &World, shell: Shell) -> Vec<PathBuf> {
    let mut paths = start_up_files(world, shell);
    let usual = shell.table().start_up.usual_rc_files;
    paths.extend(usual.iter().map(|name| world.home().join(name)));
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shell_started_for_the_person_is_a_hand_over() {
        let next = |line: &str| commands(line).iter().find_map(hands_over_to);
        for line in [
            "exec fish",
            "[ -z \"$BASH_EXECUTION_STRING\" ] && SHELL=/bin/fish exec /usr/bin/fish $LOGIN_OPTION",
            "if [ -t 1 ]; then exec \"$(command -v fish)\" -l; fi",
            "fish",
        ] {
            assert_eq!(next(line), Some(Shell::Fish), "{line}");
        }
        for line in [
            "alias f='exec fish'",
            "fish -c greet",
            "command -v fish",
            "exec $SHELL",
            "echo fish",
            "$env.SHELL = /bin/fish",
        ] {
            assert_eq!(next(line), None, "{line}");
        }
    }
}
