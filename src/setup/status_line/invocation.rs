//! Finds out whether a status-line command runs canary, directly or through its scripts. The
//! scripts are only read and never run, since a project's settings may come from anybody.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::ccstatusline;
use super::launcher::RENAMED;
use crate::os::{World, files};
use crate::setup::binary::can_be_found;
use crate::shells::script::{Command, Input, commands, file_name};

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
    pub finds_its_binary: bool,
    /// The program that takes the payload and leaves canary none.
    pub stdin_taken_by: Option<String>,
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
            let runs_canary = |pair: &&[&str]| {
                let name = file_name(pair[0]);
                let may_expand_to_canary = name.starts_with(['$', '`']) && names_canary;
                pair[1] == "statusline" && (name == "canary" || is_renamed || may_expand_to_canary)
            };
            let mut found = match call.windows(2).find(runs_canary) {
                Some(pair) => CanaryInvocation {
                    finds_its_binary: can_be_found(self.world, pair[0], search_path(so_far)),
                    stdin_taken_by: None,
                },
                None if depth == MAX_DEPTH => return None,
                None => call.iter().find_map(|word| self.word(word, depth + 1))?,
            };
            found.stdin_taken_by = stdin_consumer(so_far).or(found.stdin_taken_by);
            Some(found)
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
}

/// The last value that these commands give to `PATH`.
fn search_path(commands: &[Command]) -> &str {
    let words = commands.iter().flat_map(|command| &command.words);
    words.filter_map(|word| word.text.strip_prefix("PATH=")).next_back().unwrap_or("$PATH")
}

/// The program that reads the payload before the last of these commands can.
fn stdin_consumer(commands: &[Command]) -> Option<String> {
    let (last, earlier) = commands.split_last()?;
    let program = |command: &Command| command.call().first().map(|name| file_name(name).to_owned());
    match last.input {
        Input::Redirected => None,
        Input::Piped => {
            program(earlier.last()?).filter(|name| !PASS_INPUT_ON.contains(&name.as_str()))
        }
        Input::Inherited => {
            let readers = earlier.iter().filter(|command| command.input == Input::Inherited);
            readers.filter_map(program).find(|name| !LEAVE_INPUT.contains(&name.as_str()))
        }
    }
}
