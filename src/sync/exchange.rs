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

/// The whole lines in this text that may pass between machines, each with its date. That takes in
/// kinds from later versions, and nothing that could be a path or an escape.
pub fn shareable_lines(text: &[u8], since: UnixTime) -> impl Iterator<Item = (Day, Cow<'_, str>)> {
    line::lines(text).filter_map(move |line| {
        let mended = || line::after_torn_line(line).map(|entry| line::format(&entry));
        let line: Cow<str> = match line::parse_line(line).is_none().then(mended).flatten() {
            Some(whole) => whole.trim_end().to_owned().into(),
            None => line.into(),
        };
        let mut words = line.split(' ');
        let time = words
            .next()?
            .parse()
            .ok()
            .filter(|time| PLAUSIBLE_TIMES.contains(time) && *time >= since)?;
        let has_a_kind = words.next()?.parse::<i32>().is_ok()
            && words.next()?.starts_with(|it: char| it.is_ascii_lowercase());
        let is_plain =
            line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" =,._+-".contains(&byte));
        (has_a_kind && is_plain && line.len() <= MAX_LINE_BYTES).then_some((Day::of(time), line))
    })
}

pub fn lines_on(journal: &Journal, date: Day, since: UnixTime) -> Result<Lines> {
    let bytes = files::read(&journal.files.file(date))?.unwrap_or_default();
    let lines = shareable_lines(&bytes, since).filter(|(day, _)| *day == date);
    Ok(lines.map(|(_, line)| line.into_owned()).collect())
}

/// Only files that have changed since the last call are read.
pub fn digests(journal: &Journal, since: UnixTime) -> Result<Digests> {
    let file = KNOWN_DIGESTS.named(journal.state, "digests");
    let before = file.read().unwrap_or_default();
    let mut known = KnownDigests::new();
    for date in journal.files.dates()?.into_iter().filter(|&date| date >= Day::of(since)) {
        let version = journal.files.version(date) ^ since.max(date.start()) as u64;
        let digest = match before.get(&date.0) {
            Some(&(then, digest)) if then == version => digest,
            _ => Some(lines_on(journal, date, since)?)
                .filter(|lines| !lines.is_empty())
                .map(|lines| digest(&lines)),
        };
        known.insert(date.0, (version, digest));
    }
    if known != before {
        let _ = file.save(&known);
    }
    Ok(known.into_iter().filter_map(|(date, (_, digest))| Some((Day(date), digest?))).collect())
}

/// They have to be shareable lines of that date.
pub fn add_lines(journal: &Journal, date: Day, lines: &[&str]) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    journal.state.check_ownership()?;
    journal.files.append_lines(date, &(lines.join("\n") + "\n"))
}

/// Differs between machines, even if one's state folder is a copy of the other's.
pub fn writer_id(journal: &Journal) -> Result<u64> {
    drop(journal.state.wait_for_writer()?);
    let folder = journal.state.path.join("local").metadata()?;
    Ok(hash(&[
        &machine_key().to_le_bytes(),
        &folder.ino().to_le_bytes(),
        format!("{:?}", folder.created().ok()).as_bytes(),
    ]))
}
