//! Claude Code's settings.json on disk, with its backup.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::{Launcher, by_hand, command_in, unwire, wire};
use crate::files;

const NO_SETTINGS: &str = "{}\n";

pub struct SettingsFile {
    pub path: PathBuf,
    /// None if there is no file.
    text: Option<String>,
}

impl SettingsFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        let text = files::read_from(&path, 0)?.map(String::from_utf8).transpose();
        let text = text.map_err(|_| anyhow!("{} is not UTF-8; save it as that", path.display()))?;
        Ok(Self { path, text })
    }

    pub fn exists(&self) -> bool {
        self.text.is_some()
    }

    pub fn json(&self) -> &str {
        as_json(self.text.as_deref().unwrap_or_default())
    }

    pub fn backup(&self) -> PathBuf {
        self.path.with_extension("json.canary-backup")
    }

    /// How its status line starts canary, if it does.
    pub fn launcher(&self) -> Option<Launcher> {
        command_in(self.json()).ok()??.launcher
    }

    /// Says whether anything had to change.
    pub fn install(&self, launcher: &Launcher) -> Result<bool> {
        let wired = wire(self.json(), launcher).map_err(|cause| {
            anyhow!(
                "left {} alone because {cause}; add this by hand: {}",
                self.path.display(),
                by_hand(launcher)
            )
        })?;
        if wired == self.json() {
            return Ok(false);
        }
        let like = self.path.metadata().ok();
        // An upgrade must not replace the backup with a file that has the bird in it already.
        let is_an_upgrade = self.launcher().is_some() && self.backup().exists();
        if let Some(text) = self.text.as_ref().filter(|_| !is_an_upgrade) {
            replace(&self.backup(), text, like.as_ref())?;
        }
        replace(&self.path, &wired, like.as_ref())?;
        Ok(true)
    }

    /// Says whether the bird was there. `was_made` is whether install created the file.
    pub fn remove(&self, was_made: bool) -> Result<bool> {
        let unwired = unwire(self.json()).map_err(|cause| {
            anyhow!(
                "left {} alone because {cause}; take canary out of its statusLine by hand",
                self.path.display()
            )
        })?;
        let Some(unwired) = unwired else { return Ok(false) };
        if was_made && unwired == NO_SETTINGS {
            fs::remove_file(files::link_target(&self.path)).context(cannot_write(&self.path))?;
        } else {
            // The original may hold the earlier tool's bird, which has to go as well.
            let original =
                self.original().filter(|text| unwire(as_json(text)).is_ok_and(|it| it.is_none()));
            replace(&self.path, &original.unwrap_or(unwired), self.path.metadata().ok().as_ref())?;
        }
        // A command that held the earlier tool was changed for good, and only the backup has it whole.
        let held_a_bird = |backup: Self| unwire(backup.json()).is_ok_and(|it| it.is_some());
        if !Self::read(self.backup()).is_ok_and(held_a_bird) {
            let _ = fs::remove_file(self.backup());
        }
        Ok(true)
    }

    /// The backup, if the file is still exactly what install made of it.
    fn original(&self) -> Option<String> {
        let backup = Self::read(self.backup()).ok()?.text?;
        (wire(as_json(&backup), &self.launcher()?).ok()? == self.json()).then_some(backup)
    }
}

fn as_json(text: &str) -> &str {
    if text.trim_start_matches('\u{feff}').trim().is_empty() { NO_SETTINGS } else { text }
}

/// Atomic and durable, unlike the writes to canary's own state: this file is not ours to lose.
fn replace(path: &Path, text: &str, like: Option<&Metadata>) -> Result<()> {
    let write = || -> io::Result<()> {
        let target = std::path::absolute(files::link_target(path))?;
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        if let Some(like) = like {
            // Only root could be writing someone else's file, and only root can give it back.
            let _ = std::os::unix::fs::fchown(draft.as_file(), Some(like.uid()), Some(like.gid()));
            draft.as_file().set_permissions(like.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(target)?;
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}, so check its folder's permissions", path.display())
}
