//! Small things that are remembered from one run to the next, a file each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Store, checksummed, writer};
use crate::time::UnixTime;

const HISTORY_FILES_KEPT: usize = 8;

pub trait Note: Default + PartialEq + Serialize + DeserializeOwned {
    const FILE: &str;
}

/// Hashes of the findings that `doctor` reported last time.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct FindingsSeen(pub BTreeSet<u64>);

/// The aviary's waiting marks, by pid.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// When an agent with no transcript was seen to stop working.
    pub went_quiet: BTreeMap<u32, UnixTime>,
    /// The start of the last wait that the person has seen.
    pub dismissed: BTreeMap<u32, UnixTime>,
}

/// Where the person's shells keep their history, if not in the usual place. The newest is last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct HistoryFiles(pub Vec<PathBuf>);

impl Note for HistoryFiles {
    const FILE: &str = "history-files";
}

impl Note for Marks {
    const FILE: &str = "marks";
}

impl Note for FindingsSeen {
    const FILE: &str = "findings";
}

impl Store<'_> {
    pub fn note<T: Note>(&self) -> T {
        checksummed::value(&self.own_file(T::FILE)).unwrap_or_default()
    }

    /// For a hook, so it does not wait for the lock: the next hook will make the same change.
    /// Gives the changed note either way.
    pub(super) fn update_note<T: Note + Clone>(&self, change: impl Fn(&mut T)) -> T {
        let changed = || {
            let mut note: T = self.note();
            let before = note.clone();
            change(&mut note);
            (note != before, note)
        };
        let (has_changed, note) = changed();
        if has_changed && let Some(writer) = self.try_writer() {
            // Another process may have saved its own change before the lock was had.
            let _ = checksummed::write(&writer, &self.own_file(T::FILE), &changed().1);
        }
        note
    }

    pub fn note_history_file(&self, path: &Path) {
        self.update_note(|HistoryFiles(paths)| {
            if !paths.iter().any(|known| known == path) {
                paths.push(path.to_owned());
                paths.drain(..paths.len().saturating_sub(HISTORY_FILES_KEPT));
            }
        });
    }

    pub fn save_note<T: Note>(&self, note: &T) -> Result<()> {
        if *note == self.note() {
            return Ok(());
        }
        let path = self.own_file(T::FILE);
        checksummed::write(&self.wait_for_the_writer()?, &path, note)
            .map_err(|error| writer::unwritable(&path, &error))
    }
}
