//! The watcher's post: a file that it keeps locked. Whoever deletes or replaces the file dismisses
//! it, so no process is ever signalled, and a stale pid can do no harm.

use std::fs::{self, File};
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
use crate::os::{Deadline, files};

const POST: &str = "watcher";
const LEAVING_TIME: Duration = Duration::from_secs(10);
const RETRY_EVERY: Duration = Duration::from_millis(20);

pub struct Post {
    file: File,
    path: PathBuf,
}

impl Store<'_> {
    /// What the last watcher said of itself, and whether it is still at its post.
    pub fn watcher<T: Default + DeserializeOwned>(&self) -> (T, bool) {
        let Ok((file, _)) = files::open(&self.own_file(POST)) else { return Default::default() };
        let said = serde_json::from_reader(io::BufReader::new(&file)).unwrap_or_default();
        (said, file.try_lock_shared().is_err())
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
            let post =
                Post { file: open_private(&draft, |it| it.write(true))?, path: path.clone() };
            post.file.try_lock()?;
            post.say(own)?;
            fs::rename(&draft, &path).map(|()| post)
        };
        let post = take().map_err(|error| unwritable(&path, &error))?;
        let _ = fs::remove_dir_all(self.own_file(SUMMONED));
        Ok(Some(post))
    }

    /// Waits until it has gone. Says whether there was one.
    pub fn dismiss_watcher(&self) -> Result<bool> {
        let (path, deadline) = (self.own_file(POST), Deadline::after(LEAVING_TIME));
        let Ok((file, _)) = files::open(&path) else { return Ok(false) };
        let was_there = file.try_lock_shared().is_err();
        fs::remove_file(&path)?;
        while file.try_lock_shared().is_err() {
            ensure!(
                !deadline.has_passed(),
                "the watcher is suspended; it will leave when it wakes"
            );
            std::thread::sleep(RETRY_EVERY);
        }
        Ok(was_there)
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
