//! The things that go wrong with a state folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::append::append;

/// A file or folder of the state, by its own name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Bags,
    Cache,
    Cursors,
    Journal,
    Moment,
}

#[derive(Clone, Copy, Debug)]
pub enum Harm {
    Damage,
    Truncate,
    Delete,
}

/// Files and what they held.
pub type Snapshot = Vec<(PathBuf, Vec<u8>)>;

impl Target {
    pub const ALL: [Self; 5] =
        [Self::Bags, Self::Cache, Self::Cursors, Self::Journal, Self::Moment];

    pub fn name(self) -> &'static str {
        self.path().trim_start_matches("local/")
    }

    fn path(self) -> &'static str {
        match self {
            Self::Bags => "local/bags",
            Self::Cache => "cache",
            Self::Cursors => "local/cursors",
            Self::Journal => "journal",
            Self::Moment => "local/moment",
        }
    }
}

/// Harms the file, or every file in the folder.
pub fn harm(state: &Path, harm: Harm, target: Target) -> io::Result<()> {
    for (path, mut bytes) in snapshot(&state.join(target.path())) {
        let middle = bytes.len() / 2;
        match harm {
            Harm::Damage => _ = bytes.splice(middle..bytes.len().min(middle + 3), *b"\xff\0{"),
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
        let (folder, aside) = (state.join(name), state.with_file_name(format!("{name}-aside")));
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

pub fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    for (path, bytes) in snapshot(from).into_iter().filter(|(path, _)| !path.ends_with("config")) {
        append(&to.join(path.strip_prefix(from)?), &bytes)?;
    }
    Ok(())
}

pub fn snapshot(folder: &Path) -> Snapshot {
    let walk = WalkDir::new(folder).into_iter().filter_entry(|it| it.file_name() != "phrases");
    let mut files: Snapshot = walk
        .flatten()
        .filter_map(|it| Some((it.path().into(), fs::read(it.path()).ok()?)))
        .collect();
    files.sort_unstable();
    files
}

/// Leaves what a hook would, had it died after appending: its rewrites are half-written drafts.
pub fn undo_rewrites(state: &Path, before: &Snapshot) -> io::Result<()> {
    let files = ["cache", "local"].into_iter().flat_map(|name| snapshot(&state.join(name)));
    for (path, bytes) in files.filter(|(path, _)| path.extension().is_none()) {
        let old = before.iter().find(|(it, _)| *it == path).map(|(_, old)| old);
        if old != Some(&bytes) {
            fs::write(path.with_extension("draft"), &bytes[..bytes.len() / 2])?;
            old.map_or_else(|| fs::remove_file(&path), |old| fs::write(&path, old))?;
        }
    }
    Ok(())
}
