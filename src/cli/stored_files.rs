//! Every file that canary keeps, as its owner declares it.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{hook_start, hooks};
use crate::state::writer::Writer;
use crate::state::{self, Declaration, DeletedBy};
use crate::time::UnixTime;

/// Files are deleted in this order. Version 1's hold whole days, so they go before the journal's
/// cache, in case `forget` is cut short. The lock goes last.
const BY_OWNER: &[&[Declaration]] = &[
    crate::legacy::FILES,
    crate::journal::FILES,
    crate::settings::FILES,
    crate::disabled::FILES,
    crate::agents::files::FILES,
    crate::import::FILES,
    crate::watcher::files::FILES,
    crate::sync::FILES,
    crate::setup::FILES,
    crate::doctor::FILES,
    crate::views::aviary::FILES,
    hooks::FILES,
    hook_start::FILES,
    state::FILES,
];

/// Deletes what tells of the days before `time`, apart from the journal's own lines.
///
/// Fails on the first file that cannot be read, written or deleted.
pub fn forget(folder: &Path, time: UnixTime, writer: &Writer) -> Result<()> {
    all().try_for_each(|file| file.forget_in(folder, time, writer))
}

/// Deletes canary's files from a state or config folder, and the folder if that leaves it empty.
pub fn purge(folder: &Path) -> Result<()> {
    let local = folder.join("local");
    // What a link leads to may not be canary's.
    if local.is_symlink() {
        Declaration::file("local", DeletedBy::Purge).delete_in(folder)?;
    }
    for file in all() {
        file.delete_in(folder)?;
    }
    let _ = fs::remove_dir(local);
    let _ = fs::remove_dir(folder);
    Ok(())
}

fn all() -> impl Iterator<Item = &'static Declaration> {
    BY_OWNER.iter().copied().flatten()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_path_that_the_source_names_in_local_is_declared_here() {
        let declared: BTreeSet<&str> = all().map(|file| file.path).collect();
        let sources = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
        for source in sources.into_iter().flatten() {
            let text = fs::read_to_string(source.path()).unwrap_or_default();
            for (start, _) in text.match_indices("(\"local/") {
                let path = text[start + 2..].split('"').next().unwrap();
                assert!(path == "local/" || declared.contains(path), "{path}");
            }
        }
    }

    #[test]
    fn every_declared_file_is_on_the_page_of_storage() {
        let page = include_str!("../../docs/contributing/storage.md");
        for file in all() {
            let name = file.path.trim_start_matches("local/");
            assert!(page.contains(&format!("`{name}")), "{name}");
        }
    }
}
