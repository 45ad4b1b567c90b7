//! The things that go wrong with a state folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// A file or folder of the state, by its own name.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Bags,
    Checkpoint,
    Chrono,
    Cursors,
    History,
    Journal,
    Moment,
    Pace,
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
    pub const ALL: [Self; 8] = [
        Self::Bags,
        Self::Checkpoint,
        Self::Chrono,
        Self::Cursors,
        Self::History,
        Self::Journal,
        Self::Moment,
        Self::Pace,
    ];

    pub fn name(self) -> &'static str {
        self.path().trim_start_matches("v1/")
    }

    fn path(self) -> &'static str {
        match self {
            Self::Bags => "v1/bags",
            Self::Checkpoint => "v1/checkpoint",
            Self::Chrono => "chrono",
            Self::Cursors => "v1/cursors",
            Self::History => "history",
            Self::Journal => "v1/journal",
            Self::Moment => "v1/moment",
            Self::Pace => "v1/pace",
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

/// Puts a file where the folder belongs, which stops root as well; or puts the folder back.
pub fn set_blocked(state: &Path, blocked: bool) -> io::Result<()> {
    let (folder, aside) = (state.join("v1"), state.with_file_name("aside"));
    if blocked && !folder.is_file() {
        fs::create_dir_all(&folder)?;
        fs::rename(&folder, &aside)?;
        fs::write(&folder, "")?;
    } else if !blocked && folder.is_file() {
        fs::remove_file(&folder)?;
        fs::rename(&aside, &folder)?;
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
    let is_rewritten =
        |path: &Path| path.extension().is_none() && !path.starts_with(state.join("v1/journal"));
    for (path, bytes) in
        snapshot(&state.join("v1")).into_iter().filter(|(path, _)| is_rewritten(path))
    {
        let old = before.iter().find(|(it, _)| *it == path).map(|(_, old)| old);
        if old != Some(&bytes) {
            fs::write(path.with_extension("draft"), &bytes[..bytes.len() / 2])?;
            old.map_or_else(|| fs::remove_file(&path), |old| fs::write(&path, old))?;
        }
    }
    Ok(())
}
