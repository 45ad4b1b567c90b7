//! The journal: one file a day, appended to without a lock, and only ever deleted whole.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::ops::RangeInclusive;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

use anyhow::Result;

use super::{journal_line, writer};
use crate::fatigue::Event;
use crate::hash::hash;
use crate::os::files;
use crate::time::{Day, Seconds, Stamp, UTC_OFFSETS, UnixTime};

/// Ten closed days and the open one.
const DAYS_KEPT: usize = 11;
/// Under a clock that is far behind, these are the real days.
const FUTURE_DAYS_KEPT: usize = 24;

const ANCHOR_BYTES: usize = 64;
/// A file this large has been flooded. It then takes one event of each kind in each slot, so that
/// the rest of the day fits.
const FLOOD_BYTES: u64 = 5 << 20;
const FLOOD_SLOT: Seconds = 20;

/// A place in a journal file.
#[derive(Clone, Copy, Default)]
pub struct Bookmark {
    pub offset: u64,
    /// A hash of the file's inode and of the bytes before the offset.
    pub anchor: Option<u64>,
}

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

    /// Adds a file's events from `from` on to `events`, and gives the place reached; none if the
    /// file has gone or been replaced. A line that is still being written is left for next time.
    pub fn read(
        &self,
        day: Day,
        from: Bookmark,
        events: &mut Vec<Event>,
    ) -> Result<Option<Bookmark>> {
        let start = from.offset.saturating_sub(ANCHOR_BYTES as u64);
        let Some((bytes, file)) = files::read_with_metadata(&self.file(day), start)? else {
            return Ok(None);
        };
        let anchor = |end: usize| {
            Some(hash(&[
                &file.ino().to_le_bytes(),
                bytes.get(end.saturating_sub(ANCHOR_BYTES)..end)?,
            ]))
        };
        let known = (from.offset - start) as usize;
        if known > bytes.len() || from.anchor.is_some_and(|it| anchor(known) != Some(it)) {
            return Ok(None);
        }
        let end = known
            + bytes[known..].iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let parsed = journal_line::parse(&bytes[known..end]);
        events.extend(parsed.filter(|event| event.at.waking_day() == day));
        Ok(Some(Bookmark { offset: start + end as u64, anchor: anchor(end) }))
    }

    /// Takes the events that it stores out of `events`.
    pub fn append(&self, events: &mut Vec<Event>) -> Result<()> {
        events.sort_by_key(|event| event.at.waking_day());
        while let Some(day) = events.last().map(|event| event.at.waking_day()) {
            let first = events.partition_point(|event| event.at.waking_day() < day);
            self.append_lines(day, &events[first..])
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

    fn append_lines(&self, day: Day, events: &[Event]) -> io::Result<()> {
        let mut file = writer::open_private(&self.file(day), |it| it.read(true).append(true))?;
        let metadata = file.metadata()?;
        let mut lines = journal_line::format(events);
        if metadata.len() + lines.len() as u64 > FLOOD_BYTES {
            let mut tail = [0; 4096];
            file.read_at(&mut tail, metadata.len().saturating_sub(4096))?;
            lines = journal_line::format(&thinned(events, journal_line::parse(&tail)));
        }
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

fn thinned(events: &[Event], latest: impl Iterator<Item = Event>) -> Vec<Event> {
    let slot = |event: &Event| (event.at.unix / FLOOD_SLOT, journal_line::name_of(event.kind));
    let mut taken: BTreeSet<_> = latest.map(|event| slot(&event)).collect();
    events.iter().copied().filter(|event| taken.insert(slot(event))).collect()
}
