//! Deletes the early part of the journal, for good.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::notes::Note;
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
        let writer = self.patient_writer()?;
        for date in self.journal.dates()?.into_iter().filter(|&date| date <= Day::of(time)) {
            let path = self.journal.file(date);
            let outcome = match date < Day::of(time) {
                true => fs::remove_file(&path),
                false => keep_from(time, &path, &writer),
            };
            outcome.map_err(|error| writer::unwritable(&path, &error))?;
        }
        let folder = &self.paths.folder;
        let others = migration::OLD_NAMES.map(|name| folder.join(name));
        for path in others.into_iter().chain([self.cache_folder()]).filter(|path| path.exists()) {
            let outcome =
                if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
            outcome.with_context(|| format!("cannot delete {}", path.display()))?;
        }
        Ok(())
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
