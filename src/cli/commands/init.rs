//! `canary init`: prints the hook that a shell's start-up file evaluates.

use anyhow::{Context, Result};

use crate::os::{World, output};
use crate::shells::Shell;

pub fn run(world: &World, shell: Shell) -> Result<()> {
    let binary =
        world.invoked_path().context("cannot find this program; run it by its full path")?;
    output::print(shell.hook(&binary))
}
