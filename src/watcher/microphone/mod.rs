//! Whether a program is recording from a microphone. That one bit is all that leaves this module.

mod macos;
mod pulse;

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::os::World;
use crate::os::process::output_briefly;

const TIMEOUT: Duration = Duration::from_secs(2);

/// Asks the sound system. That runs another program, so a hook never asks.
pub fn is_in_use(world: &World) -> Result<bool> {
    let usual = cfg!(target_os = "macos").then_some("/usr/bin/pmset".into());
    match world.find_on_path("pmset".as_ref()).or(usual) {
        Some(pmset) => macos::is_in_use(&pmset),
        None => pulse::is_in_use(world),
    }
}

fn output_of(command: &mut Command, name: &str) -> Result<String> {
    output_briefly(command.env("LC_ALL", "C"), TIMEOUT)
        .with_context(|| format!("{name} gives no answer"))
}
