//! The hidden `canary on-change`, which starts the person's ON_CHANGE command, detached.

use std::process::Command;

use anyhow::Result;

use crate::os::{World, process};
use crate::settings;

pub fn run(world: &World) -> Result<()> {
    process::detach();
    let command = settings::load(world).on_change.unwrap_or_default();
    Command::new("/bin/sh").args(["-c", &command]).spawn()?;
    Ok(())
}
