//! What a feature says of each file that it keeps, so that the file can be deleted.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::checksummed;
use super::writer::{Writer, is_draft, unwritable};
use crate::os::files;
use crate::time::UnixTime;

#[derive(Clone, Copy)]
pub struct Declaration {
    /// The file or the folder, from the state folder.
    pub path: &'static str,
    pub deleted_by: DeletedBy,
    /// Says whether a path below the folder is canary's. The state folder may be any folder, so
    /// everything else stays.
    holds: fn(&Path) -> bool,
}

#[derive(Clone, Copy)]
pub enum DeletedBy {
    /// It tells of past days and can be made again, so `forget` deletes it, and `--purge` too.
    Forget,
    /// It tells of past days and is still needed, so `forget` cuts those days out of it. Declare
    /// it with [`DeletedBy::forget_in_part`].
    ForgetInPart(Cut),
    Purge,
}

/// Turns a file's bytes into what is left of them from a time on. `None` is nothing at all.
type Cut = fn(&[u8], UnixTime) -> Option<String>;

/// A stored value from which the earlier times can be cut.
pub trait Dated: Serialize + DeserializeOwned {
    /// Drops what tells of the time before `time`. Returns `None` if nothing of use is left.
    fn since(self, time: UnixTime) -> Option<Self>;
}

impl DeletedBy {
    pub const fn forget_in_part<T: Dated>() -> Self {
        Self::ForgetInPart(cut::<T>)
    }
}

fn cut<T: Dated>(bytes: &[u8], time: UnixTime) -> Option<String> {
    // A damaged file may still show its times. Emptied, it reads as damaged as it did before.
    let Some(value) = checksummed::parse::<T>(bytes, '\n') else { return Some(String::new()) };
    Some(checksummed::text(&value.since(time)?).expect("what was read as JSON can be written so"))
}

impl Declaration {
    pub const fn file(path: &'static str, deleted_by: DeletedBy) -> Self {
        Self { path, deleted_by, holds: |_| false }
    }

    /// Declares a folder in which every file is canary's.
    pub const fn folder(path: &'static str, deleted_by: DeletedBy) -> Self {
        Self { path, deleted_by, holds: |_| true }
    }

    /// Declares a folder that another program may have files in too.
    pub const fn shared_folder(
        path: &'static str,
        deleted_by: DeletedBy,
        holds: fn(&Path) -> bool,
    ) -> Self {
        Self { path, deleted_by, holds }
    }

    /// Takes what tells of the time before `time` out of the declared files in `folder`.
    ///
    /// Fails on the first file that cannot be read, written or deleted.
    pub fn forget_in(&self, folder: &Path, time: UnixTime, writer: &Writer) -> Result<()> {
        match self.deleted_by {
            DeletedBy::Forget => self.delete_in(folder),
            DeletedBy::ForgetInPart(cut) => self.cut_in(folder, cut, time, writer),
            DeletedBy::Purge => Ok(()),
        }
    }

    /// Deletes the declared files in `folder`. A link is deleted, and never what it leads to.
    ///
    /// Fails on the first folder that cannot be read, or file that cannot be deleted.
    pub fn delete_in(&self, folder: &Path) -> Result<()> {
        for root in self.roots_in(folder)? {
            let walk = WalkDir::new(&root).follow_root_links(false).contents_first(true);
            for entry in files::walk(walk)? {
                let path = entry.path();
                if entry.file_type().is_dir() {
                    // Only an empty one goes.
                    let _ = fs::remove_dir(path);
                } else if entry.depth() == 0 || (self.holds)(path.strip_prefix(&root)?) {
                    delete(path)?;
                }
            }
        }
        Ok(())
    }

    fn cut_in(&self, folder: &Path, cut: Cut, time: UnixTime, writer: &Writer) -> Result<()> {
        let mut paths = Vec::new();
        for root in self.roots_in(folder)? {
            paths.extend(if root.is_dir() { files::list(&root)? } else { vec![root] });
        }
        // A draft goes first, since rewriting its file would use it up.
        let (drafts, kept): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_draft(path));
        for draft in drafts {
            delete(draft)?;
        }
        for path in kept {
            let Some(left) = cut(&files::read(path)?.unwrap_or_default(), time) else {
                delete(path)?;
                continue;
            };
            let outcome = writer.replace_keeping_time(path, left.as_bytes());
            outcome.map_err(|error| unwritable(path, &error))?;
        }
        Ok(())
    }

    /// Lists the declared path. In `local`, which is canary's alone, that takes in the drafts and
    /// the other files whose names begin with it.
    fn roots_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let Some(own_name) = self.path.strip_prefix("local/") else {
            return Ok(vec![folder.join(self.path)]);
        };
        let local = folder.join("local");
        let mut paths = if local.is_file() { Vec::new() } else { files::list(&local)? };
        paths.retain(|path| is_named_after(path, own_name));
        Ok(paths)
    }
}

fn delete(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))
}

fn is_named_after(path: &Path, own_name: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_prefix(own_name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::{StateFile, StateFolder};

    fn left_after_deleting(declaration: Declaration, paths: &[&'static str]) -> Vec<&'static str> {
        let folder = tempfile::tempdir().unwrap();
        for path in paths.iter().map(|path| folder.path().join(path)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        declaration.delete_in(folder.path()).unwrap();
        paths.iter().copied().filter(|path| folder.path().join(path).exists()).collect()
    }

    #[test]
    fn a_single_file_goes_with_its_draft_and_not_with_a_longer_name() {
        let file = StateFile::<()>::single("local/lock", DeletedBy::Purge);
        let paths = ["local/lock", "local/lock.draft", "local/locks"];
        assert_eq!(left_after_deleting(file.declaration, &paths), ["local/locks"]);
    }

    #[test]
    fn a_folder_that_has_a_declared_files_name_keeps_what_it_holds() {
        let file = Declaration::file("config", DeletedBy::Purge);
        assert_eq!(left_after_deleting(file, &["config/mine"]), ["config/mine"]);
    }

    #[test]
    fn a_keyed_folder_goes_whole() {
        let folder = StateFile::<()>::keyed("local/marks", DeletedBy::Forget);
        let paths = ["local/marks/a", "local/marks/b", "local/probe"];
        assert_eq!(left_after_deleting(folder.declaration, &paths), ["local/probe"]);
    }

    #[derive(Serialize, serde::Deserialize)]
    struct Seen(UnixTime);

    impl Dated for Seen {
        fn since(self, time: UnixTime) -> Option<Self> {
            if self.0 < time { None } else { Some(self) }
        }
    }

    #[test]
    fn forgetting_in_part_keeps_what_each_value_says_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let state = StateFolder { path: folder.path() };
        let file = StateFile::keyed("local/marks", DeletedBy::forget_in_part::<Seen>());
        for time in [1, 2] {
            file.with_key(state, time as u64).save(&Seen(time)).unwrap();
        }
        file.declaration.forget_in(state.path, 2, &state.wait_for_writer().unwrap()).unwrap();
        assert_eq!([1, 2].map(|key| file.with_key(state, key).exists()), [false, true]);
    }

    #[test]
    fn a_shared_folder_keeps_the_files_of_others() {
        let folder = Declaration::shared_folder("cache", DeletedBy::Forget, |path| path == "ours");
        assert_eq!(left_after_deleting(folder, &["cache/ours", "cache/theirs"]), ["cache/theirs"]);
    }
}
