//! Which shell a person uses, and the files that it reads as it starts.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::os::{World, files};
use crate::shells::script::{Command, commands, is_an_assignment};
use crate::shells::{Shell, zsh_folder};
use crate::text::meaningful_lines;

/// bash reads only the first of these that exists.
const BASH_LOGIN_FILES: [&str; 3] = [".bash_profile", ".bash_login", ".profile"];

/// The login shell, and any that its start-up files hand over to.
pub fn shells_in_use(world: &World) -> Vec<Shell> {
    let login_shell =
        world.non_empty("SHELL").and_then(|path| named(Path::new(path).file_name()?.to_str()?));
    let mut shells = Vec::from_iter(login_shell);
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

/// The shell that this command starts for the person, as `exec fish`, `exec $(which zsh) -l` and
/// plain `fish` do. A shell that is given a script does not count.
fn hands_over_to(command: &Command) -> Option<Shell> {
    let is_a_prefix_or_option = |word: &&str| {
        matches!(*word, "exec" | "env")
            || word.starts_with(['-', '$']) && !word.contains(['/', '('])
            || is_an_assignment(word)
    };
    let mut words = command.call().into_iter().filter(|word| !is_a_prefix_or_option(word));
    match (words.next(), words.next()) {
        (Some(program), None) => {
            named(program.trim_end_matches([')', '`']).rsplit(['/', ' ']).next()?)
        }
        _ => None,
    }
}

fn named(name: &str) -> Option<Shell> {
    Shell::from_str(name, false).ok()
}

/// The start-up file that setup writes to.
pub fn rc_file(world: &World, shell: Shell) -> PathBuf {
    let folder = folder(world, shell);
    match shell {
        Shell::Zsh => folder.join(".zshrc"),
        // Terminals on macOS start login shells.
        Shell::Bash if cfg!(target_os = "macos") => bash_login_file(&folder),
        Shell::Bash => folder.join(".bashrc"),
        Shell::Fish => folder.join("config.fish"),
    }
}

/// Every file that the shell may read, whether or not it exists.
pub fn start_up_files(world: &World, shell: Shell) -> Vec<PathBuf> {
    let folder = folder(world, shell);
    let (mut paths, drop_ins) = match shell {
        Shell::Zsh => {
            let names = [".zshrc", ".zprofile", ".zlogin", ".zshenv"];
            (names.map(|name| folder.join(name)).to_vec(), ".zshrc.d")
        }
        Shell::Bash => (vec![folder.join(".bashrc"), bash_login_file(&folder)], ".bashrc.d"),
        Shell::Fish => (vec![folder.join("config.fish")], "conf.d"),
    };
    paths.extend(files::paths_in(&folder.join(drop_ins)).filter(|path| path.is_file()));
    paths
}

/// The start-up files, and the usual ones too, in case the person has moved theirs since setup.
pub fn possible_rc_files(world: &World, shell: Shell) -> Vec<PathBuf> {
    let at_home: &[&str] = match shell {
        Shell::Zsh => &[".zshrc"],
        Shell::Bash => &BASH_LOGIN_FILES,
        Shell::Fish => &[".config/fish/config.fish"],
    };
    let mut paths = start_up_files(world, shell);
    paths.extend(at_home.iter().map(|name| world.home().join(name)));
    paths
}

fn folder(world: &World, shell: Shell) -> PathBuf {
    match shell {
        Shell::Zsh => zsh_folder(world),
        Shell::Bash => world.home(),
        Shell::Fish => world.folder("XDG_CONFIG_HOME", ".config").join("fish"),
    }
}

fn bash_login_file(home: &Path) -> PathBuf {
    let name = BASH_LOGIN_FILES.into_iter().find(|name| home.join(name).exists());
    home.join(name.unwrap_or(BASH_LOGIN_FILES[0]))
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
