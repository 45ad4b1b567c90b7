//! Changes a file that is not canary's, so that it ends up either wholly old or wholly new.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::Access;

use super::drafts;
use crate::os::files;

pub struct UserFile {
    pub path: PathBuf,
    /// The contents when the file was read, or none if it did not exist.
    contents: Option<Vec<u8>>,
}

/// Reads the bytes of a file whose format allows only UTF-8, and fails on any other encoding.
pub fn as_utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).ok().context("it is not UTF-8")
}

impl UserFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { contents: files::read(path)?, path: std::path::absolute(path)? })
    }

    pub fn exists(&self) -> bool {
        self.contents.is_some()
    }

    pub fn bytes(&self) -> &[u8] {
        self.contents.as_deref().unwrap_or_default()
    }

    pub fn mentions_canary(&self) -> bool {
        String::from_utf8_lossy(self.bytes()).contains("canary")
    }

    /// Returns the path with symbolic links followed.
    pub fn real_path(&self) -> PathBuf {
        files::link_target(&self.path)
    }

    /// Refuses a read-only file. A rename could replace it, and root could write to it, but its
    /// owner has asked for it to be left alone.
    pub fn check_writable(&self) -> Result<()> {
        let Ok(metadata) = self.path.metadata() else { return Ok(()) };
        let may_write = rustix::fs::access(&self.path, Access::WRITE_OK).is_ok();
        ensure!(may_write && !metadata.permissions().readonly(), "it is read-only");
        Ok(())
    }

    /// Gives the file new contents.
    ///
    /// Fails if the file is read-only, or if another program has changed it since it was read.
    pub fn replace(&self, contents: &[u8]) -> Result<()> {
        self.check_writable()?;
        let target = self.real_path();
        let (_lock, mut draft) = drafts::begin(&target)?;
        draft.as_file_mut().write_all(contents)?;
        let can_be_renamed = prepare_for_rename(draft.as_file(), &target);
        draft.as_file().sync_all()?;

        // This check comes last, since another program may have saved while the draft was written.
        self.check_unchanged()?;
        if can_be_renamed {
            draft.persist(&target).map_err(io::Error::from)?;
        } else {
            // The draft proved that the disk has room. Deleting it frees that room for the write.
            drop(draft);
            overwrite(&target, self.bytes(), contents)?;
        }
        Ok(())
    }

    pub fn delete(&self) -> Result<()> {
        self.check_writable()?;
        self.check_unchanged()?;
        Ok(fs::remove_file(self.real_path())?)
    }

    fn check_unchanged(&self) -> Result<()> {
        ensure!(self.is_unchanged()?, "another program changed it meanwhile");
        Ok(())
    }

    pub fn is_unchanged(&self) -> Result<bool> {
        Ok(files::read(&self.path)? == self.contents)
    }
}

/// Gives the draft the target's owner and mode. Returns whether a rename would then lose nothing.
fn prepare_for_rename(draft: &File, target: &Path) -> bool {
    let Ok(original) = target.metadata() else { return true };
    let has_hard_links = original.nlink() != 1;
    if has_hard_links { false } else { copy_owner_and_mode(draft, &original).is_ok() }
}

fn copy_owner_and_mode(draft: &File, original: &Metadata) -> io::Result<()> {
    fchown(draft, Some(original.uid()), Some(original.gid()))?;
    draft.set_permissions(original.permissions())
}

/// Writes in place, for a file that a rename would cut off from its hard links or its owner. The
/// file is not emptied first, so there is always room to put the old bytes back.
fn overwrite(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    write_whole(&file, new).map_err(|error| {
        let is_restored = write_whole(&file, old).is_ok();
        let fate = if is_restored { "is back" } else { "may be lost, so check it" };
        io::Error::other(format!("{error}; its old text {fate}"))
    })
}

fn write_whole(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_write_in_place_that_cannot_be_undone_says_so() {
        let error = overwrite(Path::new("/dev/full"), b"", b"new").unwrap_err();
        assert!(error.to_string().ends_with("28); its old text may be lost, so check it"));
    }

    #[test]
    fn what_another_program_saved_meanwhile_is_neither_replaced_nor_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rc");
        for theirs in ["created", "edited"] {
            let file = UserFile::read(&path).unwrap();
            fs::write(&path, theirs).unwrap();
            for refusal in [file.replace(b"ours"), file.delete()] {
                assert_eq!(
                    refusal.unwrap_err().to_string(),
                    "another program changed it meanwhile"
                );
            }
            assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        }
    }
}
