//! Brings in what format v1 stored, and the earlier tool's `history` and `chrono`. The old files
//! stay as they are. Every line follows from them alone, so a migration that is cut short or run
//! twice does no harm.

mod closed_days;
mod v1;

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::Result;
use walkdir::WalkDir;

use self::v1::Stored;
use super::Store;
use super::writer::{Writer, unwritable};
use crate::fatigue::{DaySummary, KnownBodyClock, KnownPace, StoredFact};
use crate::hash::hash;
use crate::replay::Entry;
use crate::time::{DAY, Day, Stamp};

/// What version 1 kept in the state folder.
pub const OLD_NAMES: [&str; 3] = ["v1", "history", "chrono"];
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

impl Store<'_> {
    /// Migrates if that has yet to be done, and gives what kept it from being done.
    pub(super) fn migration_problem(&self) -> Option<anyhow::Error> {
        self.migrate().err()
    }

    fn migrate(&self) -> Result<()> {
        let (done, folder) = (self.migration_mark(), self.paths.folder.join("v1"));
        if done.exists() {
            return Ok(());
        }
        let has_anything =
            [&folder, &self.paths.history, &self.paths.chrono].iter().any(|it| it.exists());
        if !has_anything {
            return Ok(());
        }
        let writer = self.wait_for_the_writer()?;
        if done.exists() {
            return Ok(());
        }
        self.copy_local_files(&writer)?;
        self.append(&self.entries_for(Stored::read(&folder, self.paths)?))?;
        writer.replace(&done, b"").map_err(|error| unwritable(&done, &error))
    }

    /// Only some windows may know that the two files were moved, so each place has its own mark.
    fn migration_mark(&self) -> PathBuf {
        let name =
            |path: &PathBuf| path.strip_prefix(&self.paths.folder).unwrap_or(path).to_owned();
        let [history, chrono] = [&self.paths.history, &self.paths.chrono].map(name);
        let key = hash(&[history.as_os_str().as_bytes(), chrono.as_os_str().as_bytes()]);
        self.own_file(&format!("migrated-{key:016x}"))
    }

    /// With their times, by which the newest sessions are found.
    fn copy_local_files(&self, writer: &Writer) -> Result<()> {
        let old = self.paths.folder.join("v1");
        let entries =
            LOCAL_NAMES.into_iter().flat_map(|name| WalkDir::new(old.join(name))).flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let copy = self.own_file(&entry.path().strip_prefix(&old)?.to_string_lossy());
            let write = || {
                writer.replace(&copy, &fs::read(entry.path())?)?;
                File::open(&copy)?.set_modified(entry.metadata()?.modified()?)
            };
            if !copy.exists() {
                write().map_err(|error| unwritable(&copy, &error))?;
            }
        }
        Ok(())
    }

    fn entries_for(&self, stored: Stored) -> Vec<Entry> {
        let Stored { mut entries, days, shares, body_clock, surveyed } = stored;
        let offset =
            body_clock.as_ref().and_then(|(_, clock)| clock.rhythm().offset().ok()).unwrap_or(0);
        let known = |at: Stamp, fact| Entry::StoredFact(at, Box::new(fact));
        closed_days::drop_stray_nights(&mut entries, &days);
        let first_date = entries.iter().map(|entry| entry.at().waking_day()).min();
        entries.extend(closed_days::facts(&entries, &days, &shares, offset, &self.world.zone));

        // As of the end of the last closed day.
        let as_of = |through: Day| {
            let last =
                days.get(&through).and_then(DaySummary::first_and_last).map(|[_, last]| last);
            last.unwrap_or(Stamp { unix: through.start() + DAY / 2, utc_offset: 0 })
        };
        let last_closed = days.keys().next_back().copied();
        if let Some((through, clock)) = body_clock {
            let through = through.or(last_closed).unwrap_or(self.journal.today.plus(-1));
            let fact = KnownBodyClock { through, made: as_of(through).unix, clock };
            entries.push(known(as_of(through), StoredFact::BodyClock(fact)));
        }
        if let Some(counts) = surveyed {
            let before_any = first_date.unwrap_or(self.journal.today).plus(-1);
            let through = last_closed.unwrap_or(before_any);
            let fact = KnownPace { through, made: as_of(through).unix, counts };
            entries.push(known(as_of(through), StoredFact::Pace(fact)));
        }
        entries
    }
}
