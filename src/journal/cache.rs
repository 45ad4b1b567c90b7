//! Snapshots of a replay, so that a prompt's cost does not grow with the journal. They are named
//! by the build and the settings, and never migrated. Deleting them changes no answer.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Journal;
use super::date_files::Bookmark;
use crate::hash::hash;
use crate::os::files;
use crate::replay::Paused;
use crate::state::{self, Declaration, DeletedBy};
use crate::time::Day;

pub const FOLDER: Declaration = Declaration::shared_folder("cache", DeletedBy::Forget, is_snapshot);

/// Enough for several sets of settings, each with a few dates.
const FILES_KEPT: usize = 32;

#[derive(Clone, Copy)]
pub enum SnapshotTime {
    /// The snapshot was made a few events ago.
    Latest,
    /// The snapshot was made as that date began in UTC.
    Start(Day),
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// Stands for the files that it was made from. It holds for as long as they give the same.
    pub basis: u64,
    /// How far the file of its own date has been read.
    pub bookmark: Bookmark,
    /// The dates whose files could not be read. It holds only for as long as they still cannot.
    pub unreadable: Vec<Day>,
    pub replay: Paused,
}

impl Journal<'_> {
    /// Reads a snapshot. Returns `None` if it is missing or damaged.
    pub(super) fn snapshot(&self, time: SnapshotTime) -> Option<Snapshot> {
        let bytes = files::read(&self.snapshot_path(time)).ok()??;
        let (checksum, body) = bytes.split_first_chunk()?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return None;
        }
        postcard::from_bytes(body).ok()
    }

    /// Saves a snapshot if the lock is free. If it is not, the next replay makes it again.
    pub(super) fn save_snapshot(&self, time: SnapshotTime, snapshot: &Snapshot) -> Option<()> {
        // With no journal there is nothing to keep, and a look should not make the state folder.
        if self.is_dry_run || !self.files.folder.is_dir() {
            return None;
        }
        let writer = self.state.try_writer()?;
        let path = self.snapshot_path(time);
        if !path.exists() {
            state::make_room_in(&self.cache_folder(), FILES_KEPT, is_snapshot);
        }
        let body = postcard::to_stdvec(snapshot).ok()?;
        writer.swap(&path, &[&crc32fast::hash(&body).to_le_bytes(), &body[..]].concat()).ok()
    }

    /// Lists the dates that have a snapshot of their start, the latest first.
    pub(super) fn snapshot_dates(&self) -> Vec<Day> {
        let prefix = format!("{:016x}-", self.cache_key());
        let mut dates: Vec<Day> = files::paths_in(&self.cache_folder())
            .filter_map(|path| Day::from_date(path.file_name()?.to_str()?.strip_prefix(&prefix)?))
            .collect();
        dates.sort_unstable_by(|a, b| b.cmp(a));
        dates
    }

    fn cache_folder(&self) -> PathBuf {
        self.state.path_of(&FOLDER)
    }

    fn snapshot_path(&self, time: SnapshotTime) -> PathBuf {
        let key = self.cache_key();
        self.cache_folder().join(match time {
            SnapshotTime::Latest => format!("{key:016x}-latest"),
            SnapshotTime::Start(date) => format!("{key:016x}-{date}"),
        })
    }

    fn cache_key(&self) -> u64 {
        let rules = postcard::to_stdvec(&self.rules).unwrap_or_default();
        hash(&[env!("CANARY_SOURCE_HASH").as_bytes(), &rules])
    }
}

/// Says whether a file is canary's. The state folder may be any folder, and so have a `cache` of
/// somebody else's.
fn is_snapshot(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".draft").split_once('-').is_some_and(|(key, time)| {
        let is_key = key.len() == 16 && u64::from_str_radix(key, 16).is_ok();
        is_key && (time == "latest" || Day::from_date(time).is_some())
    })
}
