//! Deletes the early part of the journal, for good.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::notes::Note;
use super::purge::purge_entry;
use super::writer::Writer;
use super::{Store, journal_line, migration, writer};
use crate::os::files;
use crate::time::{Day, UnixTime};

/// Nothing from before this time is taken into the journal again.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct ForgottenBefore(UnixTime);

impl Note for ForgottenBefore {
    const FILE: &str = "forgotten";
}

impl Store<'_> {
    /// The earliest time that the journal takes entries for.
    pub fn remembered_from(&self) -> UnixTime {
        self.note::<ForgottenBefore>().0
    }

    pub fn forget_before(&self, time: UnixTime) -> Result<()> {
        // This comes first, so that a run that is cut short lets nothing back in.
        self.save_note(&ForgottenBefore(time.max(self.remembered_from())))?;
        self.keep_corrections_beyond(time)?;
        let writer = self.wait_for_the_writer()?;
        for date in self.journal.dates()?.into_iter().filter(|&date| date <= Day::of(time)) {
            let path = self.journal.file(date);
            let outcome = match date < Day::of(time) {
                true => fs::remove_file(&path),
                false => keep_from(time, &path, &writer),
            };
            outcome.map_err(|error| writer::unwritable(&path, &error))?;
        }
        let mut others = migration::OLD_NAMES.into_iter().chain(["cache"]);
        others.try_for_each(|name| purge_entry(&self.paths.folder, name))
    }
}

/// Lines of unknown kinds stay too, if they are dated late enough.
fn keep_from(time: UnixTime, path: &Path, writer: &Writer) -> io::Result<()> {
    let is_kept = |line: &&str| line.split(' ').next().and_then(|it| it.parse().ok()) >= Some(time);
    let (mut file, mut bytes) = (files::open(path)?.0, Vec::new());
    file.read_to_end(&mut bytes)?;
    let kept: String =
        journal_line::lines(&bytes).filter(is_kept).flat_map(|line| [line, "\n"]).collect();
    writer.replace(path, kept.as_bytes())?;
    // Hooks take no lock, so one may have added to the old file meanwhile.
    io::copy(&mut file, &mut writer::open_private(path, |options| options.append(true))?).map(drop)
}
