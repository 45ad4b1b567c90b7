//! The watcher's lock: a file for each machine. Whoever deletes the file stops that watcher, so no
//! process is ever signalled, and a stale pid can do no harm.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::files::STARTS;
use crate::os::{Deadline, files, lock, machine};
use crate::state::writer::{open_private, unwritable};
use crate::state::{Declaration, DeletedBy, StateFolder};

pub const FOLDER: Declaration = Declaration::folder("local/watchers", DeletedBy::Purge);

const LEAVING_TIME: Duration = Duration::from_secs(10);
/// This is three of the watcher's rounds.
const SIGN_OF_LIFE_LASTS: Duration = Duration::from_secs(30);
const RETRY_EVERY: Duration = Duration::from_millis(20);

pub struct WatcherLock {
    file: File,
    path: PathBuf,
    /// Whether the file could be locked. If not, the watcher shows that it is alive by writing the
    /// file again and again.
    pub is_locked: bool,
}

/// What a watcher says of itself, in its lock file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct WatcherInfo {
    pub pid: u32,
    /// The key of each desktop that it asks, with the backend that answers, if any does.
    pub desktops: Vec<(u64, Option<String>)>,
    /// It runs for the peers alone, and senses nothing.
    pub only_syncs: bool,
    /// It has left because nobody was there.
    pub gave_up: bool,
}

pub fn is_watched(state: StateFolder) -> bool {
    files::open(&watcher_file(state)).is_ok_and(|(file, _)| is_held(&file))
}

/// Reads what this machine's latest watcher said of itself.
pub(super) fn watcher_info(state: StateFolder) -> WatcherInfo {
    let json = files::read(&watcher_file(state)).ok().flatten().unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// Takes the lock. Returns `None` if another watcher has it.
pub(super) fn take(state: StateFolder, info: &WatcherInfo) -> Result<Option<WatcherLock>> {
    let _writer = state.wait_for_writer()?;
    if is_watched(state) {
        return Ok(None);
    }
    stop_watcher_by_host_name(state);
    let path = watcher_file(state);
    let lock = WatcherLock::create(&path, info).map_err(|error| unwritable(&path, &error))?;
    STARTS.with_key(state, machine::key()).delete();
    Ok(Some(lock))
}

/// Stops the watcher, waits until it has gone, and says whether there was one.
///
/// Fails if it does not go in time.
pub fn stop_watcher(state: StateFolder) -> Result<bool> {
    stop_watcher_by_host_name(state);
    let path = watcher_file(state);
    let deadline = Deadline::after(LEAVING_TIME);
    let Ok((file, _)) = files::open(&path) else { return Ok(false) };
    let was_there = is_held(&file);
    fs::remove_file(&path)?;
    while matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)) {
        ensure!(!deadline.has_passed(), "the watcher is suspended; it will leave when it wakes");
        std::thread::sleep(RETRY_EVERY);
    }
    Ok(was_there)
}

/// Stops a watcher of version 0.3, whose file went by the host name. An upgrade to another folder
/// leaves one running.
fn stop_watcher_by_host_name(state: StateFolder) {
    let old = file_of(state, machine::host_name_key());
    if old != watcher_file(state) {
        let _ = fs::remove_file(old);
    }
}

fn watcher_file(state: StateFolder) -> PathBuf {
    file_of(state, machine::key())
}

fn file_of(state: StateFolder, machine: u64) -> PathBuf {
    state.path_of(&FOLDER).join(format!("{machine:016x}"))
}

fn is_held(file: &File) -> bool {
    match file.try_lock_shared() {
        Ok(()) => false,
        Err(TryLockError::WouldBlock) => true,
        Err(TryLockError::Error(_)) => {
            file.metadata().is_ok_and(|file| lock::is_recent(&file, SIGN_OF_LIFE_LASTS))
        }
    }
}

impl WatcherLock {
    /// Makes the file as a draft, so that nobody sees it unlocked or empty.
    fn create(path: &Path, info: &WatcherInfo) -> io::Result<Self> {
        let draft = path.with_extension("draft");
        let file = open_private(&draft, |options| options.write(true))?;
        let lock = Self { is_locked: file.try_lock().is_ok(), file, path: path.into() };
        lock.write(info)?;
        fs::rename(&draft, path)?;
        Ok(lock)
    }

    pub(super) fn write(&self, info: &WatcherInfo) -> io::Result<()> {
        let json = serde_json::to_vec(info)?;
        self.file.write_all_at(&json, 0)?;
        self.file.set_len(json.len() as u64)
    }

    /// Deletes the file, for a successor's sake: one that cannot be locked would pass for a living
    /// watcher's.
    pub fn give_up(self) {
        let _ = fs::remove_file(&self.path);
    }

    pub fn is_still_held(&self) -> bool {
        let at_path = self.path.metadata().ok().map(|file| file.ino());
        let held = self.file.metadata().ok().map(|file| file.ino());
        at_path == held
    }
}
