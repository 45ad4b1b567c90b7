//! `canary completions`: prints a shell's completion script.

use anyhow::Result;

use crate::os::output;

pub fn run(shell: clap_complete::Shell, grammar: clap::Command) -> Result<()> {
    output::print(script(shell, grammar))
}

pub fn script(shell: clap_complete::Shell, mut grammar: clap::Command) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar, "canary", &mut script);
    script
}
