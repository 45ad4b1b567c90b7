//! Deletes the early part of the journal, for good.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

use super::{Journal, line};
use crate::os::files;
use crate::state::writer::{self, Writer};
use crate::state::{DeletedBy, StateFile};
use crate::time::{Day, UnixTime};

/// Nothing from before this time is taken into the journal again.
pub const FORGOTTEN_BEFORE: StateFile<UnixTime> =
    StateFile::single("local/forgotten", DeletedBy::Purge);

impl Journal<'_> {
    /// Gives the earliest time that the journal takes entries for.
    pub fn remembered_from(&self) -> UnixTime {
        FORGOTTEN_BEFORE.of(self.state).read().unwrap_or(0)
    }

    /// Deletes the lines before `time`. Returns the lock, under which to delete what else tells of them.
    pub fn forget_before(&self, time: UnixTime) -> Result<Writer> {
        // This comes first, so that a run that is cut short lets nothing back in.
        FORGOTTEN_BEFORE.of(self.state).save_if_changed(&time.max(self.remembered_from()))?;
        self.keep_corrections_beyond(time)?;
        let writer = self.state.wait_for_writer()?;
        for path in self.files.drafts()? {
            fs::remove_file(&path).map_err(|error| writer::unwritable(&path, &error))?;
        }
        for date in self.files.dates()? {
            let path = self.files.file(date);
            let outcome = if date < Day::of(time) {
                fs::remove_file(&path)
            } else {
                keep_from(time, &path, &writer)
            };
            outcome.map_err(|error| writer::unwritable(&path, &error))?;
        }
        Ok(writer)
    }
}

/// Takes the lines before `time` out of a file, whatever their kind. An edit may have put one in
/// any date's file.
fn keep_from(time: UnixTime, path: &Path, writer: &Writer) -> io::Result<()> {
    let (mut old_file, _) = files::open(path)?;
    let mut bytes = Vec::new();
    old_file.read_to_end(&mut bytes)?;
    let lines = bytes.split_inclusive(|&byte| line::is_end(byte));
    let kept: Vec<u8> = lines.filter(|line| !is_before(time, line)).flatten().copied().collect();
    if kept == bytes {
        return Ok(());
    }
    writer.replace(path, &kept)?;
    // Hooks take no lock, so one may have added to the old file meanwhile.
    let mut new_file = writer::open_private(path, |options| options.append(true))?;
    io::copy(&mut old_file, &mut new_file)?;
    Ok(())
}

/// Says whether a line is dated before `time`. A damaged line may have other bytes before its time.
fn is_before(time: UnixTime, line: &[u8]) -> bool {
    time_of(line).is_some_and(|dated| dated < time)
}

fn time_of(line: &[u8]) -> Option<UnixTime> {
    let mut numbers = line.split(|byte| !byte.is_ascii_digit());
    let digits = numbers.find_map(|number| number.get(..line::TIME_DIGITS))?;
    str::from_utf8(digits).ok()?.parse().ok()
}
