//! Finds out whether a status-line command runs canary, directly or through its scripts. The
//! scripts are only read and never run, since a project's settings may come from anybody.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::ccstatusline;
use super::launcher::RENAMED;
use crate::os::{World, files};
use crate::setup::binary::can_be_found;
use crate::shells::grammar::{Command, Input, commands, file_name};

/// Programs whose arguments are text, and never a command.
const ONLY_MENTION: [&str; 13] =
    ["echo", "printf", "cat", "grep", "sed", "awk", "jq", "test", "[", "[[", ":", "true", "alias"];
/// Programs that do not read standard input, and so leave the payload for the next command.
const LEAVE_INPUT: [&str; 26] = [
    "echo", "printf", "test", "[", "[[", ":", "true", "export", "set", "unset", "cd", "command",
    "type", "which", "date", "pwd", "whoami", "hostname", "basename", "dirname", "git", "tput",
    "fi", "done", "}", "exit",
];
/// Programs whose output may be the payload, when it is piped into canary.
const PASS_INPUT_ON: [&str; 5] = ["echo", "printf", "cat", "tee", "jq"];
/// These limits keep a search through a stranger's scripts short.
const MAX_DEPTH: usize = 6;
const MAX_SCRIPTS: usize = 32;

pub struct CanaryInvocation {
    pub finds_binary: bool,
    /// The program that takes the payload and leaves canary none.
    pub stdin_taken_by: Option<String>,
}

impl CanaryInvocation {
    /// Finds where a command runs canary.
    ///
    /// Returns `None` if it does not, as far as its scripts show.
    pub fn within(command: &str, world: &World) -> Option<Self> {
        let mut search = Search { world, scripts_read: BTreeSet::new() };
        let widgets = ccstatusline::widgets(command, world).unwrap_or_default();
        let in_widget = widgets.iter().find_map(|widget| search.script(widget, 0));
        in_widget.or_else(|| search.script(command, 0))
    }
}

struct Search<'a> {
    world: &'a World,
    scripts_read: BTreeSet<PathBuf>,
}

impl Search<'_> {
    /// Finds the first of a script's commands that runs canary.
    fn script(&mut self, script: &str, depth: usize) -> Option<CanaryInvocation> {
        let commands = commands(script);
        let names_canary = script.to_lowercase().contains("canary");
        (0..commands.len())
            .find_map(|index| self.last_command(&commands[..=index], names_canary, depth))
    }

    /// Looks into the last of these commands. Earlier ones may set its `PATH` or take its input.
    fn last_command(
        &mut self,
        commands: &[Command],
        script_names_canary: bool,
        depth: usize,
    ) -> Option<CanaryInvocation> {
        let command = commands.last().expect("there is a command to look into");
        let call = command.call();
        let program = call.first()?;
        if ONLY_MENTION.contains(&file_name(program)) {
            return None;
        }
        let mut invocation = match canary_in(command, script_names_canary) {
            Some(binary) => CanaryInvocation {
                finds_binary: can_be_found(self.world, binary, search_path(commands)),
                stdin_taken_by: None,
            },
            None if depth == MAX_DEPTH => return None,
            None => call.iter().find_map(|word| self.word(word, depth + 1))?,
        };
        invocation.stdin_taken_by = stdin_consumer(commands).or(invocation.stdin_taken_by);
        Some(invocation)
    }

    /// Looks into a word, which may be a command for another shell to run, or the name of a script.
    fn word(&mut self, word: &str, depth: usize) -> Option<CanaryInvocation> {
        let path = self.world.expand_home(word);
        let path = self.world.find_on_path(&path).unwrap_or(path);
        if path.is_absolute() && path.is_file() {
            if self.scripts_read.len() == MAX_SCRIPTS || self.scripts_read.contains(&path) {
                return None;
            }
            self.scripts_read.insert(path.clone());
            let bytes = files::read(&path).ok().flatten()?;
            let script = str::from_utf8(&bytes).ok()?;
            return self.script(script, depth);
        }
        let is_command = word.contains(' ') && !word.starts_with(['$', '`']);
        if is_command { self.script(word, depth) } else { None }
    }
}

/// Finds the word that stands for canary before `statusline` in a command.
fn canary_in(command: &Command, script_names_canary: bool) -> Option<&str> {
    let is_renamed = command.words.iter().any(|word| word.text == RENAMED);
    for pair in command.call().windows(2) {
        let name = file_name(pair[0]);
        let may_expand_to_canary = name.starts_with(['$', '`']) && script_names_canary;
        if pair[1] == "statusline" && (name == "canary" || is_renamed || may_expand_to_canary) {
            return Some(pair[0]);
        }
    }
    None
}

/// Returns the last value that these commands give to `PATH`.
fn search_path(commands: &[Command]) -> &str {
    let words = commands.iter().flat_map(|command| &command.words);
    words.filter_map(|word| word.text.strip_prefix("PATH=")).next_back().unwrap_or("$PATH")
}

/// Finds the program that reads the payload before the last of these commands can.
fn stdin_consumer(commands: &[Command]) -> Option<String> {
    let (last, earlier) = commands.split_last()?;
    match last.input {
        Input::Redirected => None,
        Input::Piped => {
            program_name(earlier.last()?).filter(|name| !PASS_INPUT_ON.contains(&name.as_str()))
        }
        Input::Inherited => {
            let readers = earlier.iter().filter(|command| command.input == Input::Inherited);
            readers.filter_map(program_name).find(|name| !LEAVE_INPUT.contains(&name.as_str()))
        }
    }
}

fn program_name(command: &Command) -> Option<String> {
    command.call().first().map(|program| file_name(program).to_owned())
}
