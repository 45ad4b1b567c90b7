//! Installs the manual page and the completions, and takes them out again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::user_file::UserFile;
use super::{Outcome, Setup, install_record, lasting};
use crate::os::World;
use crate::shells::Shell;
use crate::shells::table::CompletionsPlace;

/// Where the manual page goes, below `XDG_DATA_HOME`.
const MANUAL: &str = "man/man1/canary.1";
/// Each help file has had this word in every release. One without it is another program's.
const IN_EVERY_RELEASE: &str = "aviary";

pub struct HelpFiles {
    pub manual: Vec<u8>,
    /// Generates the completions for one shell.
    pub completions: fn(Shell) -> Vec<u8>,
}

impl Setup<'_> {
    pub fn install_help_files(&mut self, files: &HelpFiles) -> Outcome {
        let data = data_folder(self.world);
        let mut wanted = vec![(data.join(MANUAL), files.manual.clone())];
        for (shell, path) in completions_files() {
            wanted.push((data.join(path), (files.completions)(shell)));
        }
        if let Some(path) = manual_beside_binary(self.world) {
            wanted.push((path, files.manual.clone()));
        }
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
                self.write(&file, &contents)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            self.installed.help_files.insert(file.path);
        }
        Ok(message)
    }

    /// Deletes the help files that are canary's, and returns an outcome for each.
    pub(super) fn remove_help_files(&mut self) -> Vec<Outcome> {
        let mut paths: BTreeSet<PathBuf> = std::mem::take(&mut self.installed.help_files);
        paths.extend(install_record::installed_paths(self.journal.state, "file"));
        paths.extend(usual_paths(self.world));
        paths.iter().filter(|path| is_ours(path)).map(|path| self.remove_own_file(path)).collect()
    }
}

/// Lists every path at which this binary's setup may write a help file.
pub(super) fn possible_paths(world: &World) -> impl Iterator<Item = PathBuf> {
    usual_paths(world).chain(manual_beside_binary(world))
}

fn usual_paths(world: &World) -> impl Iterator<Item = PathBuf> + use<> {
    let data = data_folder(world);
    completions_files().map(|(_, path)| path).chain([MANUAL]).map(move |path| data.join(path))
}

/// Lists the shells that read their completions from a file, each with that file's path.
fn completions_files() -> impl Iterator<Item = (Shell, &'static str)> {
    Shell::all().iter().filter_map(|&shell| match shell.table().completions.place {
        CompletionsPlace::File(path) => Some((shell, path)),
        CompletionsPlace::FetchedByScript | CompletionsPlace::AfterScript => None,
    })
}

fn data_folder(world: &World) -> PathBuf {
    world.folder("XDG_DATA_HOME", ".local/share")
}

/// Finds a second place for the manual page. `man` looks in `../share/man` from each folder of the
/// PATH, such as `~/.cargo/bin`, and knows nothing of `XDG_DATA_HOME`.
///
/// Returns `None` unless the binary is in a lasting `bin` within a hidden folder of the home.
fn manual_beside_binary(world: &World) -> Option<PathBuf> {
    let binary = world.invoked_path().ok().filter(|path| lasting::will_last(world, path))?;
    let folder = binary.parent()?;
    let prefix = folder.parent()?;
    let is_hidden = prefix.strip_prefix(world.home()).ok()?.to_string_lossy().starts_with('.');
    let manual = prefix.join("share").join(MANUAL);
    if folder.ends_with("bin") && is_hidden { Some(manual) } else { None }
}

/// Tells whether canary wrote this file. A link is a package manager's or the person's.
fn is_ours(path: &Path) -> bool {
    !path.is_symlink() && super::uninstall::holds(path, IN_EVERY_RELEASE)
}
