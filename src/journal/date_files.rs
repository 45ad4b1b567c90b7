//! The journal's files: one for each date in UTC, appended to without a lock and kept for good.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::line::{self, TORN};
use crate::hash::hash;
use crate::os::lines::fetch;
use crate::os::{files, system_now};
use crate::replay::Entry;
use crate::state::{Declaration, DeletedBy, writer};
use crate::time::{Day, MINUTE, Seconds, UnixTime};

pub const FOLDER: Declaration = Declaration::shared_folder("journal", DeletedBy::Purge, |path| {
    path.iter().count() == 1 && is_journal_file(path)
});

/// The bits of a mode that are for the group and for everybody.
const OTHER_USERS: u32 = 0o077;
const FINGERPRINT_BYTES: usize = 64;
/// An entry this recent, if a file has it, is among the file's last bytes.
const RECENT: Seconds = 2 * MINUTE;
const RECENT_BYTES: u64 = 4096;
const FEW_LINES: usize = 4;
/// A file this large has been flooded. It then takes one event of each kind in each slot, so that
/// the rest of the day fits.
const FLOOD_BYTES: u64 = 5 << 20;
const FLOOD_SLOT: Seconds = 20;

/// A place in a journal file.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bookmark {
    offset: u64,
    /// A hash of the file's inode and of the bytes before the offset.
    fingerprint: u64,
}

pub struct DateFiles {
    pub folder: PathBuf,
    /// Hooks watch the files of this date and the one before. They learn of a change to an earlier
    /// one from the folder's time.
    pub today: Day,
}

impl DateFiles {
    /// Lists the dates that have a file, oldest first.
    pub fn dates(&self) -> Result<Vec<Day>> {
        let paths = files::list(&self.folder)?;
        let mut dates: Vec<Day> =
            paths.iter().filter_map(|path| Day::from_date(path.file_name()?.to_str()?)).collect();
        dates.sort_unstable();
        Ok(dates)
    }

    /// Lists the drafts that a killed rewrite has left.
    pub(super) fn drafts(&self) -> Result<Vec<PathBuf>> {
        let mut paths = files::list(&self.folder)?;
        paths.retain(|path| writer::is_draft(path) && path.is_file() && is_journal_file(path));
        Ok(paths)
    }

    /// Closes the folder and its files to other users, if a restore has left it open to them.
    pub(super) fn make_private(&self) {
        if !self.folder.metadata().is_ok_and(|folder| folder.mode() & OTHER_USERS != 0) {
            return;
        }
        let own_files = files::paths_in(&self.folder).filter(|path| is_journal_file(path));
        for path in own_files.chain([self.folder.clone()]) {
            // Some file systems have no modes.
            let _ = path.metadata().and_then(|file| {
                fs::set_permissions(&path, Permissions::from_mode(file.mode() & !OTHER_USERS))
            });
        }
    }

    pub fn file(&self, date: Day) -> PathBuf {
        self.folder.join(date.to_string())
    }

    pub fn read(&self, date: Day) -> Result<Vec<Entry>> {
        Ok(self.read_on(date, Bookmark::default())?.unwrap_or_default().0)
    }

    /// Picks as `rare_entries` does, but only from the first file that has any.
    pub fn earliest_entries<T>(&self, text: &str, pick: fn(Entry) -> Option<T>) -> Result<Vec<T>> {
        for date in self.dates()? {
            let picked = self.pick_from(date, text, pick)?;
            if !picked.is_empty() {
                return Ok(picked);
            }
        }
        Ok(Vec::new())
    }

    /// Picks from the files that hold this text, which is many times quicker than parsing them all.
    pub fn rare_entries<T>(&self, text: &str, pick: fn(Entry) -> Option<T>) -> Result<Vec<T>> {
        let mut picked = Vec::new();
        for date in self.dates()? {
            picked.extend(self.pick_from(date, text, pick)?);
        }
        Ok(picked)
    }

    /// Says whether a date's file holds one of these texts.
    pub fn has_any_text(&self, date: Day, texts: &[&str]) -> Result<bool> {
        let bytes = files::read(&self.file(date))?.unwrap_or_default();
        Ok(texts.iter().any(|text| memchr::memmem::find(&bytes, text.as_bytes()).is_some()))
    }

    fn pick_from<T>(&self, date: Day, text: &str, pick: fn(Entry) -> Option<T>) -> Result<Vec<T>> {
        if !self.has_any_text(date, &[text])? {
            return Ok(Vec::new());
        }
        Ok(self.read(date)?.into_iter().filter_map(pick).collect())
    }

    /// Reads a file's entries from `from` on, and gives the place reached. A line that is still
    /// being written is left for next time.
    ///
    /// Returns `None` if the file has changed before `from`.
    pub fn read_on(&self, date: Day, from: Bookmark) -> Result<Option<(Vec<Entry>, Bookmark)>> {
        let start = from.offset.saturating_sub(FINGERPRINT_BYTES as u64);
        let Some((bytes, file)) = files::read_with_metadata(&self.file(date), start)? else {
            let is_unchanged = from.offset == 0;
            return Ok(is_unchanged.then(Default::default));
        };
        let known = (from.offset - start) as usize;
        if known > 0 && fingerprint(file.ino(), &bytes, known) != Some(from.fingerprint) {
            return Ok(None);
        }
        if start == 0 {
            files::check_not_utf16(&bytes)
                .map_err(|error| files::unusable(&self.file(date), &error))?;
        }
        let open_entry =
            line::parse_open_line(line::open_line(&bytes[known..]), date >= self.today);
        let last_end = memchr::memrchr2(b'\n', b'\r', &bytes).map_or(0, |last| last + 1).max(known);
        let end = if open_entry.is_some() { bytes.len() } else { last_end };
        let entries = line::parse(&bytes[known..end]).chain(open_entry);
        let entries = entries.filter(|entry| Day::of(entry.at().unix) == date).collect();
        let reached = Bookmark {
            offset: start + end as u64,
            fingerprint: fingerprint(file.ino(), &bytes, end).expect("the end is within the bytes"),
        };
        Ok(Some((entries, reached)))
    }

    /// Gives a number that changes with any write that a hook would not find by reading on in
    /// today's file. It misses only an edit by hand to an old file.
    pub fn change_mark(&self) -> u64 {
        let folder = version_of(&self.folder);
        let yesterday = self.version(self.today.plus(-1));
        hash(&[&folder.to_le_bytes(), &yesterday.to_le_bytes()])
    }

    /// Gives a number that changes with any write to that date's file.
    pub fn version(&self, date: Day) -> u64 {
        version_of(&self.file(date))
    }

    /// Moves the folder's time on, by enough for the coarsest file system.
    pub fn mark_as_changed(&self) {
        let _ = File::open(&self.folder).and_then(|folder| {
            let later = folder.metadata()?.modified()? + Duration::from_secs(2);
            folder.set_modified(later.max(system_now()))
        });
    }

    /// Adds the entries that the files lack, as far as a quick look can tell.
    pub fn append(&self, entries: &[Entry], now: UnixTime) -> Result<()> {
        let mut by_date: BTreeMap<Day, Vec<&Entry>> = BTreeMap::new();
        for entry in entries {
            by_date.entry(Day::of(entry.at().unix)).or_default().push(entry);
        }
        for (date, entries) in by_date {
            self.append_to(date, &entries, now)
                .map_err(|error| writer::unwritable(&self.file(date), &error))?;
        }
        Ok(())
    }

    /// Adds lines from another machine, which may be of kinds that are not known here.
    ///
    /// Fails before they could crowd out this machine's own.
    pub fn append_lines(&self, date: Day, lines: &str) -> Result<()> {
        let outcome = self.append_text(date, true, FLOOD_BYTES, |_, _| lines.into());
        outcome.map_err(|error| writer::unwritable(&self.file(date), &error))
    }

    fn append_to(&self, date: Day, entries: &[&Entry], now: UnixTime) -> io::Result<()> {
        let are_recent = entries.iter().all(|entry| entry.at().unix >= now - RECENT);
        self.append_text(date, are_recent, files::MAX_BYTES, |known, length| {
            let text = new_lines(entries, known, |_| true);
            if length + text.len() as u64 > FLOOD_BYTES { thinned(entries, known) } else { text }
        })
    }

    /// Appends what `text` returns. It is given the file's bytes, or only their tail, and the
    /// file's length.
    fn append_text(
        &self,
        date: Day,
        only_tail: bool,
        max_bytes: u64,
        text: impl FnOnce(&[u8], u64) -> String,
    ) -> io::Result<()> {
        let mut file =
            writer::open_private(&self.file(date), |options| options.read(true).append(true))?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() > max_bytes {
            return Err(too_large(max_bytes));
        }
        let length = metadata.len();
        let start = if only_tail { length.saturating_sub(RECENT_BYTES) } else { 0 };
        let known = fetch(&file, start..length)?;
        let mut text = text(&known, length);
        if text.is_empty() {
            return Ok(());
        }
        if known.last().is_some_and(|&last| last != b'\n') {
            text.insert_str(0, self.end_for(line::open_line(&known), date, &text));
        }
        if length + text.len() as u64 > max_bytes {
            return Err(too_large(max_bytes));
        }
        if date >= self.today.plus(-1) {
            return file.write_all(text.as_bytes());
        }
        // Before, in case this process dies; and after, in case another has read meanwhile.
        self.mark_as_changed();
        let written = file.write_all(text.as_bytes());
        self.mark_as_changed();
        written
    }

    /// Picks the end for a line that was left open, before `next` is added. One that a crash tore
    /// must neither swallow the next line nor pass for whole, and one that an editor saved must stay.
    fn end_for(&self, open_line: &str, date: Day, next: &str) -> &'static str {
        let is_written_again = next.lines().any(|line| line.starts_with(open_line));
        let is_whole = line::parse_open_line(open_line, date >= self.today).is_some();
        if is_whole && !is_written_again { "\n" } else { TORN }
    }
}

fn too_large(max_bytes: u64) -> io::Error {
    let mebibytes = max_bytes >> 20;
    io::Error::other(format!("not a regular file with room under the limit of {mebibytes} MiB"))
}

/// Hashes a file's inode and the bytes before `end`. Returns `None` if there are too few bytes.
fn fingerprint(inode: u64, bytes: &[u8], end: usize) -> Option<u64> {
    let before = bytes.get(end.saturating_sub(FINGERPRINT_BYTES)..end)?;
    Some(hash(&[&inode.to_le_bytes(), before]))
}

fn is_journal_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".draft");
    name == "probe" || Day::from_date(name).is_some()
}

/// Hashes a file's size and times. Returns zero if nothing is there.
fn version_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| {
        let figures =
            [file.len() as i64, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
        hash(&figures.map(i64::to_le_bytes).each_ref().map(|bytes| &bytes[..]))
    })
}

/// Formats the lines of the wanted entries that `known` lacks.
fn new_lines(entries: &[&Entry], known: &[u8], mut is_wanted: impl FnMut(&str) -> bool) -> String {
    let lines: Vec<String> = entries.iter().map(|entry| line::format(entry)).collect();
    let mut lacking: BTreeSet<&str> = lines.iter().map(|line| line.trim_end()).collect();
    // A hook brings a line or two, and a search for each is quicker than going through the file.
    if lacking.len() <= FEW_LINES {
        lacking
            .retain(|line| memchr::memmem::find(known, format!("{line}\n").as_bytes()).is_none());
    } else {
        for line in line::lines(known) {
            lacking.remove(line);
        }
    }
    let mut text = String::new();
    for line in &lines {
        let is_first_copy = lacking.remove(line.trim_end());
        if is_first_copy && is_wanted(line) {
            text += line;
        }
    }
    text
}

/// Formats the new lines for a flooded file, which takes one of each kind in each slot.
fn thinned(entries: &[&Entry], known: &[u8]) -> String {
    let mut taken: BTreeSet<_> = line::lines(known).filter_map(flood_slot).collect();
    new_lines(entries, known, |line| flood_slot(line).is_none_or(|slot| taken.insert(slot)))
}

/// Gives a line's slot and kind. Returns `None` for a correction, which is never thinned out.
fn flood_slot(line: &str) -> Option<(i64, String)> {
    let mut words = line.split(' ');
    let time: UnixTime = words.next()?.parse().ok()?;
    let kind = words.nth(1)?.trim_end().to_owned();
    if line.contains(" made=") { None } else { Some((time / FLOOD_SLOT, kind)) }
}
