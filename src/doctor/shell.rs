//! Whether the person's shell loads the hook.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::signals::has_shell_reported;
use super::{Outcome, finding, passed};
use crate::journal::Journal;
use crate::os::{World, files};
use crate::setup::rc::{self, NoHook, PromptConflict};
use crate::shells::table::HookPlace;
use crate::shells::{self, Shell, agent_mark};
use crate::text::meaningful_lines;

/// A line of a start-up file.
struct Line {
    shell: Shell,
    path: PathBuf,
    number: usize,
    text: String,
}

pub fn check(world: &World, journal: &Journal) -> Outcome {
    // If one shell starts another, the person sees the prompt of the last.
    let own_shell = rc::shells_in_use(world).pop();
    let shells = match own_shell {
        Some(shell) => vec![shell],
        None => Shell::all().to_vec(),
    };
    let mut lines = Vec::new();
    for &shell in &shells {
        for path in rc::start_up_files(world, shell) {
            lines.extend(Line::all_in(shell, &path)?);
        }
    }
    if let Some(line) = lines.iter().find(|line| rc::loads_earlier_tool(&line.text)) {
        return finding(format!("{} loads the earlier tool", line.place()), "delete that line");
    }
    let loaders = lines.iter().filter(|line| rc::loads_hook(&line.text, line.shell));
    // `None` sorts first, so a line that works wins over any that does not.
    let Some(loader) = loaders.min_by_key(|line| rc::load_fault(world, &line.text)) else {
        return not_loaded(world, journal, own_shell);
    };
    if let Some(fault) = rc::load_fault(world, &loader.text) {
        return finding(format!("{} {fault}", loader.place()), run_setup(loader.shell));
    }
    if let Some(outcome) = check_hook_place(&lines, loader) {
        return outcome;
    }
    let loaded = format!("loaded at {}", loader.place());
    match agent_mark(world) {
        Some(mark) => {
            passed(format!("{loaded}; {mark} marks this shell as an agent's, so it has no bird"))
        }
        None if world.non_empty("TERM").is_some_and(|term| term == "dumb") => {
            passed(format!("{loaded}; under TERM=dumb it draws nothing"))
        }
        None => passed(loaded),
    }
}

fn not_loaded(world: &World, journal: &Journal, own_shell: Option<Shell>) -> Outcome {
    match own_shell {
        Some(shell) => finding("no start-up file of your shell loads the hook", run_setup(shell)),
        None => {
            let NoHook { problem, remedy } = NoHook::here(world);
            // Its start-up files are unknown, so only a command shows that the recipe is there.
            if has_shell_reported(journal)? {
                return passed(format!("{problem}, but your commands are being recorded"));
            }
            finding(problem, remedy)
        }
    }
}

/// Looks for a line that displaces the hook, or keeps it from being registered.
///
/// Returns `None` if there is no such line.
fn check_hook_place(own_lines: &[Line], loader: &Line) -> Option<Outcome> {
    match loader.shell.table().hook_place {
        HookPlace::List => None,
        HookPlace::PromptCommand { system_files } => {
            let mut system_lines = Vec::new();
            for path in system_files() {
                system_lines.extend(Line::all_in(loader.shell, &path).unwrap_or_default());
            }
            system_lines.iter().chain(own_lines).find_map(|line| check_prompt_command(line, loader))
        }
    }
}

fn check_prompt_command(line: &Line, loader: &Line) -> Option<Outcome> {
    let is_later = line.path == loader.path && line.number > loader.number;
    match rc::prompt_conflict_in(&line.text)? {
        PromptConflict::MakesReadonly if !is_later => {
            let name = loader.shell.name();
            let others = shells::in_words(&shells_with_hook_list(), "or");
            Some(finding(
                format!("{} makes PROMPT_COMMAND readonly, so {name} takes no hook", line.place()),
                format!("load the hook before that line if you may, or use {others}"),
            ))
        }
        PromptConflict::Overwrites if is_later => Some(finding(
            format!("{} overwrites PROMPT_COMMAND, and the hook with it", line.place()),
            format!("move {} below that line", loader.place()),
        )),
        PromptConflict::MakesReadonly | PromptConflict::Overwrites => None,
    }
}

fn shells_with_hook_list() -> Vec<Shell> {
    let shells = Shell::all().iter().copied();
    shells.filter(|shell| matches!(shell.table().hook_place, HookPlace::List)).collect()
}

fn run_setup(shell: Shell) -> String {
    format!("run: canary setup {}", shell.name())
}

impl Line {
    fn all_in(shell: Shell, path: &Path) -> Result<Vec<Self>> {
        let text = files::read_text(path)?.unwrap_or_default();
        let mut lines = Vec::new();
        for (number, line) in meaningful_lines(&text) {
            lines.push(Self { shell, path: path.into(), number, text: line.into() });
        }
        Ok(lines)
    }

    fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.number)
    }
}
