//! The things that go wrong with a state folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::sim::append::append;
use crate::sim::scenario::{Harm, Target};

/// Files and what they held.
pub type Snapshot = Vec<(PathBuf, Vec<u8>)>;

/// Harms the file, or every file in the folder.
pub fn harm(state: &Path, harm: Harm, target: Target) -> io::Result<()> {
    for (path, mut bytes) in snapshot(&state.join(target.path())) {
        let middle = bytes.len() / 2;
        match harm {
            Harm::Damage => {
                let end = bytes.len().min(middle + 3);
                bytes.splice(middle..end, *b"\xff\0{");
            }
            Harm::Truncate => bytes.truncate(middle),
            Harm::Delete => {
                fs::remove_file(path)?;
                continue;
            }
        }
        fs::write(path, bytes)?;
    }
    Ok(())
}

/// Puts a file where each folder belongs, which stops root as well; or puts the folders back.
pub fn set_blocked(state: &Path, blocked: bool) -> io::Result<()> {
    for name in ["cache", "journal", "local"] {
        let folder = state.join(name);
        let aside = state.with_file_name(format!("{name}-aside"));
        if blocked && !folder.is_file() {
            fs::create_dir_all(&folder)?;
            fs::rename(&folder, &aside)?;
            fs::write(&folder, "")?;
        } else if !blocked && folder.is_file() {
            fs::remove_file(&folder)?;
            fs::rename(&aside, &folder)?;
        }
    }
    Ok(())
}

/// Copies a state folder, less its config and its phrases.
pub fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    for (path, bytes) in snapshot(from).into_iter().filter(|(path, _)| !path.ends_with("config")) {
        append(&to.join(path.strip_prefix(from)?), &bytes)?;
    }
    Ok(())
}

/// Reads every file below a folder but the phrases, in the order of their paths.
pub fn snapshot(folder: &Path) -> Snapshot {
    let walk =
        WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != "phrases");
    let mut files: Snapshot = walk
        .flatten()
        .filter_map(|entry| Some((entry.path().into(), fs::read(entry.path()).ok()?)))
        .collect();
    files.sort_unstable();
    files
}

/// Leaves what a hook would, had it died after appending: its rewrites are half-written drafts.
pub fn undo_rewrites(state: &Path, before: &Snapshot) -> io::Result<()> {
    let files = ["cache", "local"].into_iter().flat_map(|name| snapshot(&state.join(name)));
    for (path, bytes) in files.filter(|(path, _)| path.extension().is_none()) {
        let old = before.iter().find(|(old_path, _)| *old_path == path).map(|(_, old)| old);
        if old != Some(&bytes) {
            fs::write(path.with_extension("draft"), &bytes[..bytes.len() / 2])?;
            match old {
                Some(old) => fs::write(&path, old)?,
                None => fs::remove_file(&path)?,
            }
        }
    }
    Ok(())
}
