//! Whether a status-line command runs canary, itself or through its scripts, and how well.
//! Nothing is run to see: a project's settings may be anybody's.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::ccstatusline;
use super::launcher::RENAMED;
use crate::os::World;
use crate::os::files::{self, find_executable, is_executable};
use crate::sources::shell::script::{Command, Input, commands, file_name};

/// Programs whose arguments are text, and never a command.
const ONLY_MENTION: [&str; 13] =
    ["echo", "printf", "cat", "grep", "sed", "awk", "jq", "test", "[", "[[", ":", "true", "alias"];
/// Programs that leave their input for whoever comes next.
const LEAVE_INPUT: [&str; 26] = [
    "echo", "printf", "test", "[", "[[", ":", "true", "export", "set", "unset", "cd", "command",
    "type", "which", "date", "pwd", "whoami", "hostname", "basename", "dirname", "git", "tput",
    "fi", "done", "}", "exit",
];
/// What a pipe into canary may start with and still carry the payload.
const PASS_INPUT_ON: [&str; 5] = ["echo", "printf", "cat", "tee", "jq"];
const MAX_DEPTH: usize = 6;
const MAX_SCRIPTS: usize = 32;

pub struct CanaryInvocation {
    pub finds_its_binary: bool,
    /// The program that takes the payload and leaves canary none.
    pub starved_by: Option<String>,
}

impl CanaryInvocation {
    pub fn within(command: &str, world: &World) -> Option<Self> {
        let mut search = Search { world, scripts_read: BTreeSet::new() };
        let widgets = ccstatusline::widgets(command, world).unwrap_or_default();
        let in_a_widget = widgets.iter().find_map(|widget| search.script(widget, 0));
        in_a_widget.or_else(|| search.script(command, 0))
    }
}

struct Search<'a> {
    world: &'a World,
    scripts_read: BTreeSet<PathBuf>,
}

impl Search<'_> {
    fn script(&mut self, script: &str, depth: usize) -> Option<CanaryInvocation> {
        let commands = commands(script);
        let names_canary = script.to_lowercase().contains("canary");
        (0..commands.len()).find_map(|index| {
            let so_far = &commands[..=index];
            let call = commands[index].call();
            if ONLY_MENTION.contains(&file_name(call.first()?)) {
                return None;
            }
            let is_renamed = commands[index].words.iter().any(|word| word.text == RENAMED);
            let is_canary = |name: &str| {
                name == "canary" || is_renamed || name.starts_with(['$', '`']) && names_canary
            };
            let found = match call
                .windows(2)
                .find(|it| it[1] == "statusline" && is_canary(file_name(it[0])))
            {
                Some(pair) => CanaryInvocation {
                    finds_its_binary: self.finds(pair[0], so_far),
                    starved_by: None,
                },
                None if depth == MAX_DEPTH => return None,
                None => call.iter().find_map(|word| self.word(word, depth + 1))?,
            };
            Some(CanaryInvocation {
                starved_by: stdin_consumer(so_far).or(found.starved_by),
                ..found
            })
        })
    }

    /// A word may be a command for another shell to run, or the name of a script.
    fn word(&mut self, word: &str, depth: usize) -> Option<CanaryInvocation> {
        let path = self.world.expand_home(word);
        let path = self.world.on_the_path(&path).unwrap_or(path);
        if path.is_absolute() && path.is_file() {
            if self.scripts_read.len() == MAX_SCRIPTS || !self.scripts_read.insert(path.clone()) {
                return None;
            }
            return self.script(str::from_utf8(&files::read(&path).ok()??).ok()?, depth);
        }
        let is_a_command = word.contains(' ') && !word.starts_with(['$', '`']);
        if is_a_command { self.script(word, depth) } else { None }
    }

    /// What only the shell could expand is taken on trust.
    fn finds(&self, program: &str, so_far: &[Command]) -> bool {
        let path = self.world.expand_home(program);
        if path.to_string_lossy().contains(['$', '`']) {
            return true;
        }
        if program.contains('/') {
            return is_executable(&path);
        }
        let words = so_far.iter().flat_map(|command| &command.words);
        let search_path = words.filter_map(|word| word.text.strip_prefix("PATH=")).next_back();
        let inherited = self.world.variable("PATH").unwrap_or_default().to_string_lossy();
        let search_path = search_path.unwrap_or("$PATH").replace("$PATH", &inherited);
        find_executable(&path, search_path.split(':').map(|folder| self.world.expand_home(folder)))
            .is_some()
    }
}

/// Who takes the input that the last of these commands should have had.
fn stdin_consumer(commands: &[Command]) -> Option<String> {
    let (last, earlier) = commands.split_last()?;
    let program = |command: &Command| command.call().first().map(|it| file_name(it).to_owned());
    match last.input {
        Input::Redirected => None,
        Input::Piped => program(earlier.last()?).filter(|it| !PASS_INPUT_ON.contains(&it.as_str())),
        Input::Inherited => {
            let readers = earlier.iter().filter(|command| command.input == Input::Inherited);
            readers.filter_map(program).find(|it| !LEAVE_INPUT.contains(&it.as_str()))
        }
    }
}
