//! Deletes canary's files from a state or config folder. That may be any folder, so everything
//! else in it stays.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The names in the folder that canary reads or writes.
const ENTRIES: [&str; 9] = [
    "chrono",
    "config",
    "doctor-ignore",
    "history",
    "installed",
    "more-phrases",
    "phrases",
    "plugin-setup",
    "v1",
];

/// A link is deleted, and never what it leads to.
pub fn purge(folder: &Path) -> Result<()> {
    for name in ENTRIES {
        let walk = WalkDir::new(folder.join(name)).follow_root_links(false).contents_first(true);
        for entry in walk.into_iter().flatten() {
            let path = entry.path();
            if entry.file_type().is_dir() {
                // Only an empty one goes.
                let _ = fs::remove_dir(path);
            } else if entry.depth() == 0 || belongs_below(name, path) {
                fs::remove_file(path)
                    .with_context(|| format!("cannot delete {}", path.display()))?;
            }
        }
    }
    let _ = fs::remove_dir(folder);
    Ok(())
}

fn belongs_below(name: &str, file: &Path) -> bool {
    match name {
        "more-phrases" | "phrases" => file.extension().is_some_and(|ending| ending == "txt"),
        _ => matches!(name, "plugin-setup" | "v1"),
    }
}
