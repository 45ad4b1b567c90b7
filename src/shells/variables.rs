//! Works out the paths that other programs' settings spell with variables, without running anything.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::grammar::{Command, commands};
use crate::os::{World, files};

/// The commands whose arguments are assignments.
const DECLARERS: [&str; 4] = ["export", "declare", "typeset", "readonly"];
const LONGEST_PATH: usize = 4096;

/// The variables that have been assigned, in front of those of the environment.
pub struct Variables<'a> {
    world: &'a World,
    assigned: BTreeMap<String, String>,
}

impl<'a> Variables<'a> {
    pub fn of(world: &'a World) -> Self {
        Self { world, assigned: BTreeMap::new() }
    }

    /// Expands `~`, `$NAME`, `${NAME}` and `${NAME:-default}`. An unknown variable stays as it is.
    pub fn expand(&self, text: &str) -> PathBuf {
        // A default may hold a variable of its own, whose braces would end it.
        let (outer, innermost) = text.split_at(text.rfind("${").unwrap_or(0));
        let text = format!("{outer}{}", self.substitute(innermost));
        self.world.expand_home(self.substitute(&self.substitute(&text)))
    }

    fn substitute(&self, text: &str) -> String {
        shellexpand::env_with_context_no_errors(text, |name| self.value_of(name)).into_owned()
    }

    fn value_of(&self, name: &str) -> Option<String> {
        match self.assigned.get(name) {
            Some(value) => Some(value.clone()),
            None => Some(self.world.non_empty(name)?.to_str()?.to_owned()),
        }
    }
}

/// Lists each path that these start-up files give to `HISTFILE`, which they seldom export. The
/// files are in the order in which the shell reads them.
pub(super) fn assigned_histfiles(world: &World, start_up_files: &[PathBuf]) -> Vec<PathBuf> {
    let mut variables = Variables::of(world);
    let mut histfiles = Vec::new();
    for file in start_up_files {
        let script = files::read_text(file).ok().flatten().unwrap_or_default();
        for (name, value) in commands(&script).iter().flat_map(assignments) {
            let path = variables.expand(&value);
            // A value that names itself twice would double at each assignment.
            if path.as_os_str().len() > LONGEST_PATH {
                continue;
            }
            variables.assigned.insert(name.into(), path.to_string_lossy().into_owned());
            if name == "HISTFILE" && path.is_absolute() {
                histfiles.push(path);
            }
        }
    }
    histfiles
}

/// Lists the assignments that outlast a command. Those in front of a program do not.
fn assignments(command: &Command) -> Vec<(&str, String)> {
    let words = command.words.iter().map(|word| word.text.as_str());
    match command.call().first() {
        Some(&":") => words.filter_map(default_assignment).collect(),
        Some(program) if !DECLARERS.contains(program) => Vec::new(),
        _ => words.filter_map(plain_assignment).collect(),
    }
}

fn plain_assignment(word: &str) -> Option<(&str, String)> {
    let (name, value) = word.split_once('=')?;
    Some((name, value.into()))
}

/// Reads `${NAME:=default}`.
fn default_assignment(word: &str) -> Option<(&str, String)> {
    let (name, _) = word.strip_prefix("${")?.split_once(":=")?;
    Some((name, word.replacen(":=", ":-", 1)))
}
