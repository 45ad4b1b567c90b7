//! Brings in what format v1 stored, and the earlier tool's `history` and `chrono`. The old files
//! stay as they are. Every line follows from them alone, so a migration that is cut short or run
//! twice does no harm.

mod closed_days;
mod v1;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use self::v1::Stored;
use crate::fatigue::{DaySummary, KnownBodyClock, KnownPace, StoredFact};
use crate::hash::hash;
use crate::journal::Journal;
use crate::os::{World, files};
use crate::replay::Entry;
use crate::settings::Paths;
use crate::state::writer::{Writer, unwritable};
use crate::state::{Declaration, DeletedBy};
use crate::time::{DAY, Day, Stamp, Zone};

const OLD_FOLDER: Declaration = Declaration::folder("v1", DeletedBy::Forget);
/// A file whose name begins so says that the migration is done.
const DONE: Declaration = Declaration::file("local/migrated", DeletedBy::Purge);

pub const FILES: &[Declaration] = &[
    OLD_FOLDER,
    Declaration::file("history", DeletedBy::Forget),
    Declaration::file("chrono", DeletedBy::Forget),
    DONE,
];

/// The parts of `v1` that go to `local` unchanged.
const LOCAL_NAMES: [&str; 11] = [
    "backups",
    "bags",
    "cursors",
    "disabled",
    "findings",
    "history-files",
    "marks",
    "misread",
    "moment",
    "windows",
    "wiring",
];

/// Migrates, if there is anything to migrate and that has yet to be done.
///
/// Fails if an old file cannot be read or a new one cannot be written. The next call tries again.
pub fn migrate(journal: &Journal, world: &World, paths: &Paths) -> Result<()> {
    let done = done_mark(paths);
    if done.exists() {
        return Ok(());
    }
    let old_folder = journal.state.path_of(&OLD_FOLDER);
    if !old_folder.exists() && !paths.history.exists() && !paths.chrono.exists() {
        return Ok(());
    }
    let writer = journal.state.wait_for_writer()?;
    // Another process may have done it while this one waited.
    if done.exists() {
        return Ok(());
    }
    copy_local_files(&old_folder, &paths.folder.join("local"), &writer)?;
    let stored = Stored::read(&old_folder, paths)?;
    journal.append(&entries_for(stored, journal.files.today, &world.zone))?;
    writer.replace(&done, b"").map_err(|error| unwritable(&done, &error))
}

/// Names the file that says the migration is done. Only some windows may know that `history` and
/// `chrono` were moved, so each place has its own mark.
fn done_mark(paths: &Paths) -> PathBuf {
    let names = [&paths.history, &paths.chrono]
        .map(|path| path.strip_prefix(&paths.folder).unwrap_or(path).as_os_str().as_bytes());
    paths.folder.join(format!("{}-{:016x}", DONE.path, hash(&names)))
}

fn copy_local_files(old_folder: &Path, new_folder: &Path, writer: &Writer) -> Result<()> {
    let mut entries = Vec::new();
    for name in LOCAL_NAMES {
        entries.extend(files::walk(WalkDir::new(old_folder.join(name)))?);
    }
    for entry in entries.iter().filter(|entry| entry.file_type().is_file()) {
        let copy = new_folder.join(entry.path().strip_prefix(old_folder)?);
        if !copy.exists() {
            copy_with_time(entry.path(), &copy, writer)
                .map_err(|error| unwritable(&copy, &error))?;
        }
    }
    Ok(())
}

/// Copies a file and its time, because the newest sessions are found by their files' times.
fn copy_with_time(original: &Path, copy: &Path, writer: &Writer) -> io::Result<()> {
    writer.replace(copy, &fs::read(original)?)?;
    File::open(copy)?.set_modified(original.metadata()?.modified()?)
}

fn entries_for(stored: Stored, today: Day, zone: &Zone) -> Vec<Entry> {
    let Stored { mut entries, days, weights, body_clock, surveyed } = stored;
    let offset =
        body_clock.as_ref().and_then(|(_, clock)| clock.rhythm().offset().ok()).unwrap_or(0);
    closed_days::drop_stray_nights(&mut entries, &days);
    let first_date = entries.iter().map(|entry| entry.at().waking_day()).min();
    entries.extend(closed_days::facts(&entries, &days, &weights, offset, zone));

    let last_closed = days.keys().next_back().copied();
    if let Some((through, clock)) = body_clock {
        let through = through.or(last_closed).unwrap_or(today.plus(-1));
        let at = end_of(through, &days);
        let fact = StoredFact::BodyClock(KnownBodyClock { through, made: at.unix, clock });
        entries.push(Entry::StoredFact(at, Box::new(fact)));
    }
    if let Some(counts) = surveyed {
        let through = last_closed.unwrap_or(first_date.unwrap_or(today).plus(-1));
        let at = end_of(through, &days);
        let fact = StoredFact::Pace(KnownPace { through, made: at.unix, counts });
        entries.push(Entry::StoredFact(at, Box::new(fact)));
    }
    entries
}

/// Gives a closed day's last moment, or its noon if that was not stored.
fn end_of(date: Day, days: &BTreeMap<Day, DaySummary>) -> Stamp {
    match days.get(&date).and_then(DaySummary::first_and_last) {
        Some([_, last]) => last,
        None => Stamp { unix: date.start() + DAY / 2, utc_offset: 0 },
    }
}
