//! The journal as sets of lines, for `canary sync`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;

use anyhow::Result;

use super::{SessionFile, Store, journal_line};
use crate::hash::hash;
use crate::os::{files, machine_key};
use crate::time::{Day, PLAUSIBLE_TIMES, UnixTime};

pub use super::journal_line::TORN;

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
    journal_line::lines(text).filter_map(move |line| {
        let mended =
            || journal_line::after_a_torn_line(line).map(|entry| journal_line::format(&entry));
        let line: Cow<str> = match journal_line::parse_line(line).is_none().then(mended).flatten() {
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

impl Store<'_> {
    pub fn lines_on(&self, date: Day, since: UnixTime) -> Result<Lines> {
        let bytes = files::read(&self.journal.file(date))?.unwrap_or_default();
        let lines = shareable_lines(&bytes, since).filter(|(day, _)| *day == date);
        Ok(lines.map(|(_, line)| line.into_owned()).collect())
    }

    /// Only files that have changed since the last call are read.
    pub fn digests(&self, since: UnixTime) -> Result<Digests> {
        type Known = BTreeMap<i32, (u64, Option<u64>)>;
        let before: Known = self.session_file(SessionFile::Digests).unwrap_or_default();
        let mut known = Known::new();
        for date in self.journal.dates()?.into_iter().filter(|&date| date >= Day::of(since)) {
            let version = self.journal.version(date) ^ since.max(date.start()) as u64;
            let digest = match before.get(&date.0) {
                Some(&(then, digest)) if then == version => digest,
                _ => Some(self.lines_on(date, since)?)
                    .filter(|lines| !lines.is_empty())
                    .map(|lines| digest(&lines)),
            };
            known.insert(date.0, (version, digest));
        }
        if known != before {
            self.wait_and_save_session_file(SessionFile::Digests, &known);
        }
        Ok(known.into_iter().filter_map(|(date, (_, digest))| Some((Day(date), digest?))).collect())
    }

    /// They have to be shareable lines of that date.
    pub fn add_lines(&self, date: Day, lines: &[&str]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        self.check_ownership()?;
        self.journal.append_lines(date, &(lines.join("\n") + "\n"))
    }

    /// Differs between machines, even if one's state folder is a copy of the other's.
    pub fn writer_id(&self) -> Result<u64> {
        drop(self.wait_for_the_writer()?);
        let folder = self.own_file("").metadata()?;
        Ok(hash(&[
            &machine_key().to_le_bytes(),
            &folder.ino().to_le_bytes(),
            format!("{:?}", folder.created().ok()).as_bytes(),
        ]))
    }
}
