//! `canary completions`: prints a shell's completion script.

use anyhow::Result;

use crate::cli::grammar;
use crate::os::output;
use crate::shells::{self, Shell};

/// The shells that have completions, and no hook.
const OTHERS: [&str; 2] = ["elvish", "powershell"];

/// Lists the names that `canary completions` takes.
pub fn names() -> Vec<&'static str> {
    Shell::all().iter().map(|shell| shell.name()).chain(OTHERS).collect()
}

pub fn run(name: &str) -> Result<()> {
    if let Some(shell) = Shell::named(name) {
        return output::print(script(shell));
    }
    let generator: clap_complete::Shell = name.parse().expect("clap_complete knows the others");
    output::print(shells::completions(generator, grammar()))
}

pub fn script(shell: Shell) -> Vec<u8> {
    (shell.table().completions.generate)(grammar())
}
