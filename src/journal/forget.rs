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

/// Lines of unknown kinds stay too, if they are dated late enough.
fn keep_from(time: UnixTime, path: &Path, writer: &Writer) -> io::Result<()> {
    let is_kept = |line: &&str| line.split(' ').next().and_then(|it| it.parse().ok()) >= Some(time);
    let (mut file, mut bytes) = (files::open(path)?.0, Vec::new());
    file.read_to_end(&mut bytes)?;
    let kept: String = line::lines(&bytes).filter(is_kept).flat_map(|line| [line, "\n"]).collect();
    writer.replace(path, kept.as_bytes())?;
    // Hooks take no lock, so one may have added to the old file meanwhile.
    io::copy(&mut file, &mut writer::open_private(path, |options| options.append(true))?).map(drop)
}
