//! Deletes canary's files from a state or config folder. That may be any folder, so everything
//! else in it stays.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::time::Day;

/// The names in the folder that canary reads or writes.
const ENTRIES: [&str; 12] = [
    "cache",
    "chrono",
    "config",
    "doctor-ignore",
    "history",
    "installed",
    "journal",
    "local",
    "more-phrases",
    "phrases",
    "plugin-setup",
    "v1",
];

/// The first words of the names in `local`.
const LOCAL_NAMES: &str = "announced asked backups bags cursors disabled findings forgotten history \
    lock marks migrated misread moment prompt refused summoned watcher windows wiring";

/// A link is deleted, and never what it leads to.
pub fn purge(folder: &Path) -> Result<()> {
    for name in ENTRIES {
        let walk = WalkDir::new(folder.join(name)).follow_root_links(false).contents_first(true);
        for entry in walk.into_iter().flatten() {
            let path = entry.path();
            if entry.file_type().is_dir() {
                // Only an empty one goes.
                let _ = fs::remove_dir(path);
            } else if entry.depth() == 0
                || belongs_below(name, path.strip_prefix(folder.join(name))?)
            {
                fs::remove_file(path)
                    .with_context(|| format!("cannot delete {}", path.display()))?;
            }
        }
    }
    let _ = fs::remove_dir(folder);
    Ok(())
}

/// `file` is a path within the entry of that name.
fn belongs_below(name: &str, file: &Path) -> bool {
    let text = file.to_string_lossy();
    let starts_with_a_key = text.get(..16).is_some_and(|key| u64::from_str_radix(key, 16).is_ok());
    match name {
        "journal" => Day::from_date(&text).is_some(),
        "cache" => starts_with_a_key,
        "local" => {
            LOCAL_NAMES.split(' ').any(|own| text.split(['/', '.', '-']).next() == Some(own))
        }
        "more-phrases" | "phrases" => text.ends_with(".txt"),
        _ => matches!(name, "plugin-setup" | "v1"),
    }
}
