//! Deletes canary's files from a state or config folder. That may be any folder, so everything
//! else in it stays.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::cache;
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
const LOCAL_NAMES: &str = "announced asked backups bags cursors desktops disabled findings forgotten history \
    lock marks migrated misread moment peers probe prompt recording refused started synced terminals \
    watchers windows wiring";

pub fn purge(folder: &Path) -> Result<()> {
    ENTRIES.into_iter().try_for_each(|name| purge_entry(folder, name))?;
    let _ = fs::remove_dir(folder);
    Ok(())
}

/// A link is deleted, and never what it leads to.
pub(super) fn purge_entry(folder: &Path, name: &str) -> Result<()> {
    let root = folder.join(name);
    for entry in
        WalkDir::new(&root).follow_root_links(false).contents_first(true).into_iter().flatten()
    {
        let path = entry.path();
        if entry.file_type().is_dir() {
            // Only an empty one goes.
            let _ = fs::remove_dir(path);
        } else if entry.depth() == 0 || belongs_below(name, path.strip_prefix(&root)?) {
            fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
        }
    }
    Ok(())
}

/// `file` is a path within the entry of that name.
fn belongs_below(name: &str, file: &Path) -> bool {
    let text = file.to_string_lossy();
    match name {
        "journal" => {
            let name = text.trim_end_matches(".draft");
            name == "probe" || Day::from_date(name).is_some()
        }
        "cache" => cache::is_a_snapshot(file),
        "local" => {
            LOCAL_NAMES.split(' ').any(|own| text.split(['/', '.', '-']).next() == Some(own))
        }
        "more-phrases" | "phrases" => text.ends_with(".txt"),
        _ => matches!(name, "plugin-setup" | "v1"),
    }
}
