//! The repository that the simulated person works in.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::spawner::{Spawner, output_of};

/// Leaves this many lines changed against HEAD.
pub fn change_lines(spawner: &Spawner, project: &Path, lines: u16) -> Result<()> {
    let git =
        |args: &str| output_of(spawner.command("git").args(args.split(' ')).current_dir(project));
    let file = project.join("notes.txt");
    fs::write(&file, "")?;
    git("init --quiet")?;
    git("add notes.txt")?;
    git("-c user.name=sim -c user.email=sim@example.invalid commit -q --allow-empty -m notes")?;
    Ok(fs::write(&file, "a line\n".repeat(lines.into()))?)
}
