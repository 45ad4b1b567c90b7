//! The repository that the simulated person works in.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::spawner::{Environment, Spawner};

/// Leaves this many lines changed against HEAD.
pub fn change_lines(
    spawner: &Spawner,
    environment: &Environment,
    project: &Path,
    lines: u16,
) -> Result<()> {
    let git = |args: &str| spawner.git(&args.split(' ').collect::<Vec<_>>(), environment, project);
    let file = project.join("notes.txt");
    fs::write(&file, "")?;
    git("init --quiet")?;
    git("add notes.txt")?;
    git(
        "-c user.name=sim -c user.email=sim@example.invalid commit --quiet --allow-empty -m notes",
    )?;
    Ok(fs::write(&file, "a line\n".repeat(lines.into()))?)
}
