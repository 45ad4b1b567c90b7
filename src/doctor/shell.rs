//! Whether the person's shell loads the hook.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Outcome, finding, passed};
use crate::os::{World, files};
use crate::setup::rc::{self, PromptConflict};
use crate::shells::{Shell, agent_mark};
use crate::text::meaningful_lines;

const SYSTEM_BASH_FILES: [&str; 3] = ["/etc/profile", "/etc/bash.bashrc", "/etc/bashrc"];
const SYSTEM_DROP_INS: &str = "/etc/profile.d";

struct Line {
    shell: Shell,
    path: PathBuf,
    number: usize,
    text: String,
}

pub fn check(world: &World) -> Outcome {
    // If one shell starts another, the person sees the prompt of the last.
    let shells = rc::shells_in_use(world).pop().map_or(Shell::ALL.to_vec(), |shell| vec![shell]);
    let mut lines = Vec::new();
    for &shell in &shells {
        for path in rc::start_up_files(world, shell) {
            lines.extend(Line::all_in(shell, &path)?);
        }
    }
    if let Some(line) = lines.iter().find(|line| rc::loads_the_earlier_tool(&line.text)) {
        return finding(format!("{} loads the earlier tool", line.place()), "delete that line");
    }
    let loaders = lines.iter().filter(|line| rc::loads_the_hook(&line.text, line.shell));
    let Some(loader) = loaders.min_by_key(|line| rc::why_it_cannot_load(world, &line.text)) else {
        return finding("no start-up file of your shell loads the hook", run_setup(shells[0]));
    };
    if let Some(fault) = rc::why_it_cannot_load(world, &loader.text) {
        return finding(format!("{} {fault}", loader.place()), run_setup(loader.shell));
    }
    if loader.shell == Shell::Bash
        && let Some(verdict) = check_prompt_command(&lines, loader)
    {
        return verdict;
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

fn check_prompt_command(own: &[Line], loader: &Line) -> Option<Outcome> {
    let drop_ins = files::paths_in(Path::new(SYSTEM_DROP_INS));
    let system = SYSTEM_BASH_FILES.map(PathBuf::from).into_iter().chain(drop_ins);
    let system: Vec<Line> =
        system.flat_map(|path| Line::all_in(Shell::Bash, &path)).flatten().collect();
    system.iter().chain(own).find_map(|line| {
        let is_later = line.path == loader.path && line.number > loader.number;
        match rc::prompt_conflict_in(&line.text)? {
            PromptConflict::MakesReadonly if !is_later => Some(finding(
                format!("{} makes PROMPT_COMMAND readonly, so bash takes no hook", line.place()),
                "load the hook before that line if you may, or use zsh or fish",
            )),
            PromptConflict::Overwrites if is_later => Some(finding(
                format!("{} overwrites PROMPT_COMMAND, and the hook with it", line.place()),
                format!("move {} below that line", loader.place()),
            )),
            _ => None,
        }
    })
}

fn run_setup(shell: Shell) -> String {
    format!("run: canary setup {}", shell.name())
}

impl Line {
    fn all_in(shell: Shell, path: &Path) -> Result<Vec<Self>> {
        let text = files::read_text(path)?.unwrap_or_default();
        let line =
            |(number, text)| Self { shell, path: path.into(), number, text: String::from(text) };
        Ok(meaningful_lines(&text).map(line).collect())
    }

    fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.number)
    }
}
