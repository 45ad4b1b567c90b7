//! The watcher's post: a file that it keeps locked. Whoever deletes or replaces the file dismisses
//! it, so no process is ever signalled, and a stale pid can do no harm.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use super::sessions::SUMMONED;
use super::writer::{open_private, unwritable};
use crate::os::{Deadline, files, lock};

const POST: &str = "watcher";
const LEAVING_TIME: Duration = Duration::from_secs(10);
/// Three of the watcher's rounds.
const SIGN_OF_LIFE_LASTS: Duration = Duration::from_secs(30);
const RETRY_EVERY: Duration = Duration::from_millis(20);

pub struct Post {
    file: File,
    path: PathBuf,
    /// If not, the watcher shows that it is alive by writing the file again and again.
    pub is_locked: bool,
}

impl Store<'_> {
    /// What the last watcher said of itself, and whether it is still at its post.
    pub fn watcher<T: Default + DeserializeOwned>(&self) -> (T, bool) {
        let Ok((file, _)) = files::open(&self.own_file(POST)) else { return Default::default() };
        let said = serde_json::from_reader(io::BufReader::new(&file)).unwrap_or_default();
        (said, is_held(&file))
    }

    /// None if a watcher is there, and `outranks` is false of it.
    pub fn take_post<T>(&self, own: &T, outranks: impl Fn(&T) -> bool) -> Result<Option<Post>>
    where
        T: Default + Serialize + DeserializeOwned,
    {
        let _writer = self.patient_writer()?;
        if matches!(self.watcher(), (other, true) if !outranks(&other)) {
            return Ok(None);
        }
        let (path, draft) = (self.own_file(POST), self.own_file("watcher.draft"));
        let take = || -> io::Result<Post> {
            let file = open_private(&draft, |options| options.write(true))?;
            let post = Post { is_locked: file.try_lock().is_ok(), file, path: path.clone() };
            post.say(own)?;
            fs::rename(&draft, &path).map(|()| post)
        };
        let post = take().map_err(|error| unwritable(&path, &error))?;
        let _ = fs::remove_dir_all(self.own_file(SUMMONED));
        Ok(Some(post))
    }

    /// For a hook, which cannot wait for it to go.
    pub fn ask_the_watcher_to_leave(&self) {
        let _ = fs::remove_file(self.own_file(POST));
    }

    /// Waits until it has gone. Says whether there was one.
    pub fn dismiss_watcher(&self) -> Result<bool> {
        let (path, deadline) = (self.own_file(POST), Deadline::after(LEAVING_TIME));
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

impl Post {
    pub fn say(&self, own: &impl Serialize) -> io::Result<()> {
        let json = serde_json::to_vec(own)?;
        self.file.write_all_at(&json, 0)?;
        self.file.set_len(json.len() as u64)
    }

    pub fn is_still_held(&self) -> bool {
        let inode = |file: io::Result<fs::Metadata>| file.ok().map(|it| it.ino());
        inode(self.path.metadata()) == inode(self.file.metadata())
    }
}
