use anyhow::Result;
use clap::CommandFactory;

use crate::cli::Cli;
use crate::output;

pub fn run(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics on a closed pipe, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "canary", &mut script);
    output::print(script)
}
