//! `canary completions`: prints a shell's completion script.

use anyhow::Result;

use crate::os::output;

pub fn run(shell: clap_complete::Shell, mut grammar: clap::Command) -> Result<()> {
    // The generator panics on a closed pipe, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar, "canary", &mut script);
    output::print(script)
}
