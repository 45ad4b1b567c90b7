//! The repository that the simulated person works in.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::sim::spawner::{Spawner, output_of};

const AUTHOR: &str = "-c user.name=sim -c user.email=sim@example.invalid";

/// Leaves this many lines changed against HEAD.
pub fn change_lines(spawner: &Spawner, project: &Path, lines: u16) -> Result<()> {
    let file = project.join("notes.txt");
    fs::write(&file, "")?;
    git(spawner, project, "init --quiet")?;
    git(spawner, project, "add notes.txt")?;
    git(spawner, project, &format!("{AUTHOR} commit -q --allow-empty -m notes"))?;
    Ok(fs::write(&file, "a line\n".repeat(lines.into()))?)
}

fn git(spawner: &Spawner, project: &Path, args: &str) -> Result<String> {
    output_of(spawner.command("git").args(args.split(' ')).current_dir(project))
}
