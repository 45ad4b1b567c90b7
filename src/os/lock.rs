//! A lock between processes, also on a file system that has none.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::os::Deadline;

/// No lock is held this long, so an older marker was left by a process that died.
const MARKER_LIFETIME: Duration = Duration::from_secs(10);
const RETRY_EVERY: Duration = Duration::from_millis(5);

/// A lock that is held until it is dropped.
pub struct Lock {
    _file: File,
    /// Where files cannot be locked, the lock belongs to whoever made this file.
    marker: Option<PathBuf>,
}

impl Lock {
    /// Locks a file or a folder.
    ///
    /// Fails with `WouldBlock` if another process holds it for longer than `timeout`.
    pub fn take(file: File, marker: &Path, timeout: Duration) -> io::Result<Self> {
        let deadline = Deadline::after(timeout);
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file, marker: None }),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(_)) => {
                    let is_claimed = claim(marker)?;
                    if is_claimed {
                        return Ok(Self { _file: file, marker: Some(marker.into()) });
                    }
                }
            }
            if deadline.has_passed() {
                return Err(ErrorKind::WouldBlock.into());
            }
            std::thread::sleep(RETRY_EVERY);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(marker) = &self.marker {
            let _ = fs::remove_file(marker);
        }
    }
}

/// Creates the marker file.
///
/// Returns false if a living process holds it.
fn claim(marker: &Path) -> io::Result<bool> {
    if marker.metadata().is_ok_and(|metadata| !is_recent(&metadata, MARKER_LIFETIME)) {
        fs::remove_file(marker)?;
    }
    match File::create_new(marker) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        made => made.map(|_| true),
    }
}

/// Returns whether a file was written within this time of now, on either side: a file server's
/// clock may be ahead.
pub fn is_recent(metadata: &fs::Metadata, within: Duration) -> bool {
    let age =
        metadata.modified().map(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    age.is_ok_and(|age| age <= within)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_from_a_clock_that_is_a_little_ahead_is_recent() {
        let file = tempfile::tempfile().unwrap();
        let is_recent_if_ahead_by = |seconds| {
            file.set_modified(crate::os::system_now() + Duration::from_secs(seconds)).unwrap();
            is_recent(&file.metadata().unwrap(), Duration::from_secs(600))
        };
        assert_eq!([300, 6000].map(is_recent_if_ahead_by), [true, false]);
    }
}
