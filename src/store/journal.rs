//! The journal: one file a day, appended to without a lock, and only ever deleted whole.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::ops::RangeInclusive;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use anyhow::Result;

use super::{journal_line, writer};
use crate::fatigue::Event;
use crate::files;
use crate::time::{Day, Stamp, UTC_OFFSETS, UnixTime};

/// Ten closed days and the open one.
const DAYS_KEPT: usize = 11;
/// Under a clock that is far behind, these are the real days.
const FUTURE_DAYS_KEPT: usize = 24;

pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    /// With this many files, pruning is overdue.
    pub const CROWDED: usize = DAYS_KEPT + FUTURE_DAYS_KEPT + 8;

    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The files that can hold events between two instants, whatever zone they were reported in.
    pub fn days_between(from: UnixTime, until: UnixTime) -> RangeInclusive<Day> {
        let day = |unix, &utc_offset| Stamp { unix, utc_offset }.waking_day();
        day(from, UTC_OFFSETS.start())..=day(until, UTC_OFFSETS.end())
    }

    /// The days that have a file, oldest first.
    pub fn days(&self) -> Result<Vec<Day>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| files::unusable(&self.folder, &error))?,
        };
        let mut days: Vec<Day> =
            entries.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok().map(Day)).collect();
        days.sort_unstable();
        Ok(days)
    }

    /// Adds a file's events from `offset` on to `events`, and gives the offset reached; none if
    /// the file has shrunk or gone. A line that is still being written is left for next time.
    pub fn read(&self, day: Day, offset: u64, events: &mut Vec<Event>) -> Result<Option<u64>> {
        Ok(files::read_from(&self.file(day), offset)?.map(|bytes| {
            let whole_lines = memchr::memrchr(b'\n', &bytes).map_or(0, |last| last + 1);
            let parsed = journal_line::parse(&bytes[..whole_lines]);
            events.extend(parsed.filter(|event| event.at.waking_day() == day));
            offset + whole_lines as u64
        }))
    }

    /// Takes the events that it stores out of `events`.
    pub fn append(&self, events: &mut Vec<Event>) -> Result<()> {
        events.sort_by_key(|event| event.at.waking_day());
        while let Some(day) = events.last().map(|event| event.at.waking_day()) {
            let first = events.partition_point(|event| event.at.waking_day() < day);
            self.append_lines(day, journal_line::format(&events[first..]))
                .map_err(|error| writer::unwritable(&self.file(day), &error))?;
            events.truncate(first);
        }
        Ok(())
    }

    /// Prunes by count and never by age, since the clock may be wrong.
    pub fn prune(&self, days: &[Day], needed: &RangeInclusive<Day>, now: UnixTime) {
        let (past, future) =
            days.split_at(days.partition_point(|day| day <= Self::days_between(now, now).end()));
        let old = past.iter().rev().skip(DAYS_KEPT).filter(|day| !needed.contains(day));
        for &day in old.chain(future.iter().skip(FUTURE_DAYS_KEPT)) {
            // What cannot be deleted today is tried again tomorrow.
            let _ = fs::remove_file(self.file(day));
        }
    }

    fn append_lines(&self, day: Day, mut lines: String) -> io::Result<()> {
        let mut file = writer::open_private(&self.file(day), |it| it.read(true).append(true))?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() + lines.len() as u64 >= files::MAX_BYTES {
            return Err(io::Error::other("not a regular file with room under the limit of 8 MiB"));
        }
        // A line torn by a crash must neither swallow the next one nor pass for whole.
        let mut last_byte = [b'\n'];
        file.read_at(&mut last_byte, metadata.len().saturating_sub(1))?;
        if last_byte != [b'\n'] {
            lines.insert_str(0, "~\n");
        }
        file.write_all(lines.as_bytes())
    }

    fn file(&self, day: Day) -> PathBuf {
        self.folder.join(day.0.to_string())
    }
}
