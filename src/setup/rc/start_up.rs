//! Which shell a person uses, and the files that it reads as it starts.

use std::path::{Path, PathBuf};

use crate::os::{World, files};
use crate::shells::Shell;
use crate::shells::grammar::{Command, commands, is_assignment};
use crate::text::meaningful_lines;

/// Lists the login shell, and then any that its start-up files hand over to.
pub fn shells_in_use(world: &World) -> Vec<Shell> {
    let mut shells = Vec::from_iter(login_shell(world));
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

fn login_shell(world: &World) -> Option<Shell> {
    let path = Path::new(world.non_empty("SHELL")?);
    Shell::named(path.file_name()?.to_str()?)
}

/// Finds the shell that this command starts for the person, as `exec fish`, `exec $(which zsh) -l`
/// and plain `fish` do. A shell that is given a script does not count.
fn hands_over_to(command: &Command) -> Option<Shell> {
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

/// Picks the start-up file that setup writes to.
pub fn rc_file(world: &World, shell: Shell) -> PathBuf {
    let start_up = &shell.table().start_up;
    let folder = (start_up.folder)(world);
    (start_up.rc_file)(&folder)
}

/// Lists every file that the shell may read, whether or not it exists.
pub fn start_up_files(world: &World, shell: Shell) -> Vec<PathBuf> {
    let start_up = &shell.table().start_up;
    let folder = (start_up.folder)(world);
    let mut paths = (start_up.files)(&folder);
    paths.extend(files::paths_in(&folder.join(start_up.drop_ins)).filter(|path| path.is_file()));
    paths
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
        for line in
            ["alias f='exec fish'", "fish -c greet", "command -v fish", "exec $SHELL", "echo fish"]
        {
            assert_eq!(next(line), None, "{line}");
        }
    }
}
