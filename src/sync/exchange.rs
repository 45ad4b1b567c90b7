//! The journal as sets of lines, for `canary sync`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;

use anyhow::Result;

use crate::hash::hash;
use crate::journal::{Journal, line};
use crate::os::{files, machine_key};
use crate::state::{DeletedBy, StateFile};
use crate::time::{Day, PLAUSIBLE_TIMES, UnixTime};

pub use crate::journal::line::TORN;

/// For each date, the version of its file and the digest that this had.
type KnownDigests = BTreeMap<i32, (u64, Option<u64>)>;
pub const KNOWN_DIGESTS: StateFile<KnownDigests> =
    StateFile::keyed("local/synced", DeletedBy::Forget);

pub const MAX_LINE_BYTES: usize = 2048;

/// The lines of one date, without their ends.
pub type Lines = BTreeSet<String>;
/// A hash of each date's lines. A date with none is left out.
pub type Digests = BTreeMap<Day, u64>;

pub fn digest(lines: &Lines) -> u64 {
    hash(&lines.iter().map(String::as_bytes).collect::<Vec<_>>())
}

/// Picks the whole lines in this text that may pass between machines, each with its date. That takes
/// in kinds from later versions, and nothing that could be a path or an escape.
pub fn shareable_lines(text: &[u8], since: UnixTime) -> impl Iterator<Item = (Day, Cow<'_, str>)> {
    line::lines(text).map(mended).filter_map(move |line| {
        let time = time_if_shareable(&line).filter(|&time| time >= since)?;
        Some((Day::of(time), line))
    })
}

/// Drops a torn line that a whole one has been joined to. Any other line is returned as it is.
fn mended(line: &str) -> Cow<'_, str> {
    if line::parse_line(line).is_none()
        && let Some(entry) = line::after_torn_line(line)
    {
        return line::format(&entry).trim_end().to_owned().into();
    }
    line.into()
}

/// Gives a line's time. Returns `None` unless it is short and plain, and begins as an entry does.
fn time_if_shareable(line: &str) -> Option<UnixTime> {
    let mut words = line.split(' ');
    let time = words.next()?.parse().ok().filter(|time| PLAUSIBLE_TIMES.contains(time))?;
    let _utc_offset: i32 = words.next()?.parse().ok()?;
    let has_kind = words.next()?.starts_with(|letter: char| letter.is_ascii_lowercase());
    let is_plain =
        line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" =,._+-".contains(&byte));
    if !has_kind || !is_plain || line.len() > MAX_LINE_BYTES {
        return None;
    }
    Some(time)
}

pub fn lines_on(journal: &Journal, date: Day, since: UnixTime) -> Result<Lines> {
    let bytes = files::read(&journal.files.file(date))?.unwrap_or_default();
    let lines = shareable_lines(&bytes, since).filter(|(day, _)| *day == date);
    Ok(lines.map(|(_, line)| line.into_owned()).collect())
}

/// Gives the digest of each date. Only the files that have changed since the last call are read.
pub fn digests(journal: &Journal, since: UnixTime) -> Result<Digests> {
    let file = KNOWN_DIGESTS.named(journal.state, "digests");
    let before = file.read().unwrap_or_default();
    let mut known = KnownDigests::new();
    for date in journal.files.dates()?.into_iter().filter(|&date| date >= Day::of(since)) {
        let version = journal.files.version(date) ^ since.max(date.start()) as u64;
        let digest = match before.get(&date.0) {
            Some(&(then, digest)) if then == version => digest,
            _ => {
                let lines = lines_on(journal, date, since)?;
                if lines.is_empty() { None } else { Some(digest(&lines)) }
            }
        };
        known.insert(date.0, (version, digest));
    }
    if known != before {
        let _ = file.save(&known);
    }
    Ok(known.into_iter().filter_map(|(date, (_, digest))| Some((Day(date), digest?))).collect())
}

/// Adds lines to the journal. They have to be shareable lines of that date.
pub fn add_lines(journal: &Journal, date: Day, lines: &[&str]) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    journal.state.check_ownership()?;
    journal.files.append_lines(date, &(lines.join("\n") + "\n"))
}

/// Gives an id that differs between machines, even if one's state folder is a copy of the other's.
pub fn writer_id(journal: &Journal) -> Result<u64> {
    // Taking the lock makes the folder, if it is missing.
    drop(journal.state.wait_for_writer()?);
    let folder = journal.state.path.join("local").metadata()?;
    Ok(hash(&[
        &machine_key().to_le_bytes(),
        &folder.ino().to_le_bytes(),
        format!("{:?}", folder.created().ok()).as_bytes(),
    ]))
}
