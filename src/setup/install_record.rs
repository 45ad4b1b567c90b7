//! The record of what setup added to other programs' files, so that it can take out just that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::os::files;
use crate::state::{Dated, Declaration, DeletedBy, StateFile, StateFolder};
use crate::time::UnixTime;

pub const RECORD: StateFile<InstallRecord> =
    StateFile::single("local/wiring", DeletedBy::forget_in_part::<InstallRecord>());
/// install.sh writes this one.
pub const INSTALLERS_NOTES: Declaration = Declaration::file("installed", DeletedBy::Purge);

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InstallRecord {
    /// Settings files whose status line has ever had the bird.
    pub status_lines: BTreeSet<PathBuf>,
    /// Settings files that the person took the bird out of.
    pub removed_from: BTreeSet<PathBuf>,
    /// Each other agent that has been wired, with its folder at the time.
    pub agent_folders: BTreeSet<(String, PathBuf)>,
    pub rc_files: BTreeSet<PathBuf>,
    /// The rc files that lacked a final newline.
    pub newline_added: BTreeSet<PathBuf>,
    /// Files and folders that had to be created.
    pub made: BTreeSet<PathBuf>,
    /// The manual page and the completions.
    pub help_files: BTreeSet<PathBuf>,
    /// The files that start the watcher at login.
    pub login_entries: BTreeSet<PathBuf>,
    /// When canary was last added to a shell's or an agent's file.
    pub wired_at: Option<UnixTime>,
    /// Agents that the person took canary out of by name. A bare `canary setup` leaves them out.
    pub refused_agents: BTreeSet<String>,
    pub refused_import: bool,
    /// When an earlier release's setup first imported the past.
    imported_until: Option<UnixTime>,
    /// The watcher is switched on only once, so that deleting its setting keeps it off.
    pub has_offered_the_watcher: bool,
    /// Likewise its asking about programs.
    pub has_told_of_programs: bool,
    /// An earlier record could not be read, so any settings file may have been in it.
    was_damaged: bool,
    /// The installer's notes have been taken in, which happens only once.
    has_installers_notes: bool,
}

impl InstallRecord {
    /// Reads the record. A missing or damaged one reads as empty.
    pub fn read(state: StateFolder) -> Self {
        let file = RECORD.of(state);
        let mut record =
            file.read().unwrap_or_else(|| Self { was_damaged: file.exists(), ..Self::default() });
        if !record.has_installers_notes
            && let Ok(Some(notes)) = files::read_text(&state.path_of(&INSTALLERS_NOTES))
        {
            record.add_installers_notes(&notes);
        }
        record
    }

    /// Gives a time by which a shell had been set up, for want of a note of the first time.
    pub fn earlier_shell_setup(&self) -> Option<UnixTime> {
        let wired_at = if self.rc_files.is_empty() { None } else { self.wired_at };
        self.imported_until.or(wired_at)
    }

    /// Tells whether setup may have touched this settings file before.
    pub fn knows_of(&self, settings: &Path) -> bool {
        let lists = [&self.status_lines, &self.removed_from, &self.made];
        self.was_damaged || lists.iter().any(|paths| paths.contains(settings))
    }

    /// Takes in the notes of version 0.1's installer, which did the wiring itself and kept lines of
    /// `KIND PATH`.
    fn add_installers_notes(&mut self, notes: &str) {
        for (kind, path) in notes.lines().filter_map(|line| line.split_once(' ')) {
            match kind {
                "rc" => self.rc_files.insert(path.into()),
                "newline" => self.newline_added.insert(path.into()),
                "made" => self.made.insert(path.into()),
                "claude" => self.status_lines.insert(Path::new(path).join("settings.json")),
                _ => false,
            };
        }
        self.has_installers_notes = true;
    }
}

impl Dated for InstallRecord {
    fn since(mut self, time: UnixTime) -> Option<Self> {
        for at in [&mut self.wired_at, &mut self.imported_until].into_iter().flatten() {
            *at = time.max(*at);
        }
        Some(self)
    }
}

/// Lists the paths that install.sh noted under this word: `made` for a folder, or in version 0.2
/// `file` for a manual page or completions.
pub fn installed_paths(state: StateFolder, kind: &str) -> BTreeSet<PathBuf> {
    let notes =
        files::read_text(&state.path_of(&INSTALLERS_NOTES)).ok().flatten().unwrap_or_default();
    let paths = notes.lines().filter_map(|line| line.strip_prefix(kind)?.strip_prefix(' '));
    paths.map(PathBuf::from).collect()
}

/// Makes the next install a first one.
pub fn forget_install(state: StateFolder) {
    let _ = std::fs::remove_file(state.path_of(&INSTALLERS_NOTES));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_note_that_the_first_installer_kept_is_carried_over() {
        let mut note = InstallRecord::default();
        note.add_installers_notes(
            "rc /my dotfiles/.zshrc\nnewline /me/.bashrc\nmade /me/.config\nclaude /me/.claude\n",
        );

        let only = |path: &str| BTreeSet::from([PathBuf::from(path)]);
        assert_eq!(note.rc_files, only("/my dotfiles/.zshrc"));
        assert_eq!(note.newline_added, only("/me/.bashrc"));
        assert_eq!(note.made, only("/me/.config"));
        assert_eq!(note.status_lines, only("/me/.claude/settings.json"));
    }
}
