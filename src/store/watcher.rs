//! The watcher's lock: a file for each machine. Whoever deletes the file stops that watcher, so no
//! process is ever signalled, and a stale pid can do no harm.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::writer::{open_private, unwritable};
use super::{SessionFile, Store};
use crate::os::{Deadline, files, lock, machine_key};

const LEAVING_TIME: Duration = Duration::from_secs(10);
/// Three of the watcher's rounds.
const SIGN_OF_LIFE_LASTS: Duration = Duration::from_secs(30);
const RETRY_EVERY: Duration = Duration::from_millis(20);

pub struct WatcherLock {
    file: File,
    pub path: PathBuf,
    /// If not, the watcher shows that it is alive by writing the file again and again.
    pub is_locked: bool,
}

impl Store<'_> {
    pub fn is_watched(&self) -> bool {
        files::open(&self.watcher_file()).is_ok_and(|(file, _)| is_held(&file))
    }

    /// What this machine's latest watcher said of itself.
    pub fn watcher_info<T: Default + DeserializeOwned>(&self) -> T {
        let json = files::read(&self.watcher_file()).ok().flatten().unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// None if another watcher has it.
    pub fn lock_for_a_watcher(&self, info: &impl Serialize) -> Result<Option<WatcherLock>> {
        let _writer = self.wait_for_the_writer()?;
        if self.is_watched() {
            return Ok(None);
        }
        let path = self.watcher_file();
        let take = || -> io::Result<WatcherLock> {
            let draft = path.with_extension("draft");
            let file = open_private(&draft, |options| options.write(true))?;
            let lock = WatcherLock { is_locked: file.try_lock().is_ok(), file, path: path.clone() };
            lock.write(info)?;
            fs::rename(&draft, &path).map(|()| lock)
        };
        let lock = take().map_err(|error| unwritable(&path, &error))?;
        self.delete_session_file(SessionFile::WatcherStarted);
        Ok(Some(lock))
    }

    /// For a hook, which cannot wait for it to go.
    pub fn ask_the_watcher_to_leave(&self) {
        let _ = fs::remove_file(self.watcher_file());
    }

    /// Waits until it has gone. Says whether there was one.
    pub fn stop_the_watcher(&self) -> Result<bool> {
        let (path, deadline) = (self.watcher_file(), Deadline::after(LEAVING_TIME));
        let Ok((file, _)) = files::open(&path) else { return Ok(false) };
        let was_there = is_held(&file);
        fs::remove_file(&path)?;
        while matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)) {
            ensure!(
                !deadline.has_passed(),
                "the watcher is suspended; it will leave when it wakes"
            );
            std::thread::sleep(RETRY_EVERY);
        }
        Ok(was_there)
    }

    pub fn watcher_file(&self) -> PathBuf {
        self.own_file(&format!("watchers/{:016x}", machine_key()))
    }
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
    pub fn write(&self, info: &impl Serialize) -> io::Result<()> {
        let json = serde_json::to_vec(info)?;
        self.file.write_all_at(&json, 0)?;
        self.file.set_len(json.len() as u64)
    }

    pub fn is_still_held(&self) -> bool {
        let inode = |file: io::Result<fs::Metadata>| file.ok().map(|it| it.ino());
        inode(self.path.metadata()) == inode(self.file.metadata())
    }
}
