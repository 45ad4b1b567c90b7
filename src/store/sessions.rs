//! A small file for each agent session, process, desktop or announcement. Only the newest are kept,
//! so each has to be one that can be made again.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::writer::Writer;
use super::{Store, checksummed};
use crate::os::{files, machine_key};
use crate::time::UnixTime;

/// More than anyone has windows open, since those would push each other out in turn.
const FILES_KEPT: usize = 512;

#[derive(Clone, Copy)]
pub enum SessionFile {
    /// The place reached in the transcript with this key.
    SessionState(u64),
    /// What the process with this pid is showing.
    Window(u32),
    /// When the desktop with this key was last asked for its idle time.
    Asked(u64),
    /// How to reach the desktop with this key, for the watcher.
    Desktop(u64),
    /// A prompt has run in the terminal with this key.
    Terminal(u64),
    /// When this machine's watcher was last started, unless it has since taken its lock.
    WatcherStarted,
    /// For how many minutes this machine's microphone has been in use without a gap.
    Recording,
    /// A hash of each date of the journal.
    Digests,
    /// How the last sync with the peer with this key went.
    Peer(u64),
    /// The months in which the folder with this key was last found to agree with the journal.
    SyncedMonths(u64),
    /// This agent has sent something unknown since its last turn.
    UnknownPayload(&'static str),
    /// The band that was last announced, and when.
    Announced,
    /// When a shell's exported setting last sent the watcher away.
    WatcherRefused,
    /// The latest prompt was over ssh, or in a container with no zone.
    Remote,
}

impl Store<'_> {
    pub fn session_file<T: DeserializeOwned>(&self, file: SessionFile) -> Option<T> {
        checksummed::value(&self.path_of(file))
    }

    /// By the real clock.
    pub fn written_at(&self, file: SessionFile) -> Option<UnixTime> {
        self.path_of(file).metadata().ok().map(|it| it.mtime())
    }

    /// What cannot be saved now is saved by a later refresh.
    pub fn save_session_file(&self, file: SessionFile, value: &impl Serialize) {
        if let Some(writer) = self.try_writer() {
            self.write_session_file(&writer, file, value);
        }
    }

    /// For a caller that is no hook, and so can wait for the lock.
    pub fn wait_and_save_session_file(&self, file: SessionFile, value: &impl Serialize) {
        let _ =
            self.wait_for_the_writer().map(|writer| self.write_session_file(&writer, file, value));
    }

    /// For a turn that only one process may take: saves `new` if the file still holds `seen`.
    pub fn claim<T>(&self, file: SessionFile, seen: Option<T>, new: &T) -> bool
    where
        T: PartialEq + Serialize + DeserializeOwned,
    {
        self.try_writer().is_some_and(|writer| {
            self.session_file(file) == seen && self.write_session_file(&writer, file, new)
        })
    }

    fn write_session_file(
        &self,
        writer: &Writer,
        file: SessionFile,
        value: &impl Serialize,
    ) -> bool {
        let path = self.path_of(file);
        if !path.exists() {
            make_room_in(&path.with_file_name(""), FILES_KEPT, |_| true);
        }
        checksummed::text(value).is_ok_and(|text| writer.swap(&path, text.as_bytes()).is_ok())
    }

    pub fn delete_session_file(&self, file: SessionFile) {
        let _ = fs::remove_file(self.path_of(file));
    }

    /// The latest first, each with when it was written by the real clock.
    pub fn cursors<T: DeserializeOwned>(&self) -> impl Iterator<Item = (UnixTime, T)> {
        self.latest_in("cursors")
    }

    /// The latest first.
    pub fn desktops<T: DeserializeOwned>(&self) -> impl Iterator<Item = T> {
        self.latest_in("desktops").map(|(_, desktop)| desktop)
    }

    pub fn peers<T: DeserializeOwned>(&self) -> impl Iterator<Item = T> {
        self.latest_in("peers").map(|(_, peer)| peer)
    }

    fn latest_in<T: DeserializeOwned>(
        &self,
        folder: &str,
    ) -> impl Iterator<Item = (UnixTime, T)> + use<T> {
        let files = oldest_first(&self.own_file(folder)).into_iter().rev();
        // A draft is whole too, for a moment, and would be a second session.
        let files = files.filter(|(_, path)| path.extension().is_none());
        files.filter_map(|((seconds, _), path)| Some((seconds, checksummed::value(&path)?)))
    }

    fn path_of(&self, file: SessionFile) -> PathBuf {
        self.own_file(&match file {
            SessionFile::SessionState(key) => format!("cursors/{key:016x}"),
            SessionFile::Window(pid) => format!("windows/{pid}"),
            SessionFile::UnknownPayload(agent) => format!("misread/{agent}"),
            SessionFile::Announced => "announced/band".into(),
            SessionFile::WatcherRefused => "refused/watcher".into(),
            SessionFile::Digests => "synced/digests".into(),
            SessionFile::SyncedMonths(key) => format!("synced/{key:016x}"),
            SessionFile::Peer(key) => format!("peers/{key:016x}"),
            SessionFile::Remote => "prompt/remote".into(),
            SessionFile::Asked(key) => format!("asked/{key:016x}"),
            SessionFile::Desktop(key) => format!("desktops/{key:016x}"),
            SessionFile::Terminal(key) => format!("terminals/{key:016x}"),
            SessionFile::WatcherStarted => format!("started/{:016x}", machine_key()),
            SessionFile::Recording => format!("recording/{:016x}", machine_key()),
        })
    }
}

/// Deletes the oldest files, so that one more makes `files_kept`.
pub(super) fn make_room_in(folder: &Path, files_kept: usize, is_ours: fn(&Path) -> bool) {
    for (_, path) in
        oldest_first(folder).iter().rev().filter(|it| is_ours(&it.1)).skip(files_kept - 1)
    {
        let _ = fs::remove_file(path);
    }
}

fn oldest_first(folder: &Path) -> Vec<((UnixTime, i64), PathBuf)> {
    let dated = |path: PathBuf| {
        path.symlink_metadata().ok().map(|it| ((it.mtime(), it.mtime_nsec()), path))
    };
    let mut files: Vec<_> = files::paths_in(folder).filter_map(dated).collect();
    files.sort_unstable();
    files
}
