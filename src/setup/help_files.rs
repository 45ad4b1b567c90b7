//! Installs the manual page and the completions, and takes them out again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::install_record;
use super::user_file::UserFile;
use super::{Outcome, Setup};
use crate::os::World;

/// Relative to `XDG_DATA_HOME`. zsh has no such folder, so its hook brings its completions.
const MANUAL: &str = "man/man1/canary.1";
const FOR_BASH: &str = "bash-completion/completions/canary";
const FOR_FISH: &str = "fish/vendor_completions.d/canary.fish";
/// Each of these files has had this word in every release. One without it is another program's.
const IN_EVERY_RELEASE: &str = "aviary";

pub struct HelpFiles {
    pub manual: Vec<u8>,
    pub for_bash: Vec<u8>,
    pub for_fish: Vec<u8>,
}

impl Setup<'_> {
    pub fn install_help_files(&mut self, files: &HelpFiles) -> Outcome {
        let data = data_folder(self.world);
        let mut wanted = vec![
            (data.join(MANUAL), &files.manual),
            (data.join(FOR_BASH), &files.for_bash),
            (data.join(FOR_FISH), &files.for_fish),
        ];
        wanted.extend(manual_beside_the_binary(self.world).map(|path| (path, &files.manual)));
        let mut message = format!(
            "the manual page and completions {} in {}",
            if self.is_dry_run { "would be" } else { "are" },
            data.display()
        );
        for (path, contents) in wanted {
            if path.symlink_metadata().is_ok() && !is_ours(&path) {
                message += &format!("; {} is not setup's, and stays as it is", path.display());
                continue;
            }
            let file = UserFile::read(&path)?;
            if file.bytes() != contents {
                self.write(&file, contents)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            self.installed.help_files.insert(file.path);
        }
        Ok(message)
    }

    /// One outcome for each file.
    pub(super) fn remove_help_files(&mut self) -> Vec<Outcome> {
        let mut paths: BTreeSet<PathBuf> = std::mem::take(&mut self.installed.help_files);
        paths.extend(install_record::installed_paths(self.journal.state, "file"));
        paths.extend([MANUAL, FOR_BASH, FOR_FISH].map(|name| data_folder(self.world).join(name)));
        let remove = |path: &PathBuf| {
            self.remove_help_file(path)
                .with_context(|| format!("cannot delete {}", path.display()))?;
            Ok(format!("{} {} deleted", path.display(), self.is()))
        };
        paths.iter().filter(|path| is_ours(path)).map(remove).collect()
    }

    fn remove_help_file(&mut self, path: &Path) -> Result<()> {
        if self.is_dry_run { Ok(()) } else { self.delete(&UserFile::read(path)?) }
    }
}

fn data_folder(world: &World) -> PathBuf {
    world.folder("XDG_DATA_HOME", ".local/share")
}

/// `man` looks in `../share/man` from each folder of the PATH, such as `~/.cargo/bin`, and knows
/// nothing of `XDG_DATA_HOME`. None if that is not within a hidden folder of the home.
fn manual_beside_the_binary(world: &World) -> Option<PathBuf> {
    let binary = world.invoked_path().ok()?;
    let prefix = binary.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let is_hidden = prefix.strip_prefix(world.home()).ok()?.to_string_lossy().starts_with('.');
    is_hidden.then(|| prefix.join("share").join(MANUAL))
}

/// A link is a package manager's or the person's.
fn is_ours(path: &Path) -> bool {
    !path.is_symlink() && super::uninstall::holds(path, IN_EVERY_RELEASE)
}
