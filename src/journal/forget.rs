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
        for date in self.files.dates()?.into_iter().filter(|&date| date <= Day::of(time)) {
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

/// Rewrites a file with only its lines from `time` on, including those of unknown kinds.
fn keep_from(time: UnixTime, path: &Path, writer: &Writer) -> io::Result<()> {
    let (mut old_file, _) = files::open(path)?;
    let mut bytes = Vec::new();
    old_file.read_to_end(&mut bytes)?;
    let mut kept = String::new();
    for line in line::lines(&bytes) {
        if time_of(line).is_some_and(|dated| dated >= time) {
            kept += line;
            kept.push('\n');
        }
    }
    writer.replace(path, kept.as_bytes())?;
    // Hooks take no lock, so one may have added to the old file meanwhile.
    let mut new_file = writer::open_private(path, |options| options.append(true))?;
    io::copy(&mut old_file, &mut new_file)?;
    Ok(())
}

fn time_of(line: &str) -> Option<UnixTime> {
    line.split(' ').next()?.parse().ok()
}
