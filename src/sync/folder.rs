//! Syncs through a folder that something else carries. Each machine has a file for each month there.
//! It appends only to its own, and only lines that no file has, so the carrier sees no conflict.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::OFlags;

use super::exchange;
use super::{Traffic, plan};
use crate::hash::hash;
use crate::journal::Journal;
use crate::os::files;
use crate::os::lines::fetch;
use crate::state::{DeletedBy, StateFile};
use crate::sync::exchange::{Digests, Lines, TORN, digest, shareable_lines};
use crate::time::{Day, UnixTime};

/// For each folder, the state in which each month was last found to agree with the journal.
pub const AGREED_MONTHS: StateFile<BTreeMap<String, u64>> =
    StateFile::keyed("local/synced", DeletedBy::Forget);

const PREFIX: &str = "canary-";
const MAX_BYTES_A_MONTH: u64 = 64 << 20;

#[derive(Default)]
struct Month {
    /// The folder's files of this month, with the size and the time of each.
    files: BTreeMap<PathBuf, (u64, i64, i64)>,
    /// The journal's digests for this month.
    digests: Digests,
}

pub fn sync(
    folder: &Path,
    journal: &Journal,
    may_make_folder: bool,
    traffic: &mut Traffic,
) -> Result<()> {
    if may_make_folder {
        // A missing parent may be a disk that is not mounted, or a typing mistake.
        let parent = folder.parent().filter(|parent| !parent.as_os_str().is_empty());
        ensure!(
            parent.is_none_or(Path::exists),
            "the folder above it is missing; name a folder inside one that your machines share"
        );
        // If this fails, the listing says why.
        let _ = DirBuilder::new().mode(0o700).create(folder);
    }
    let since = journal.remembered_from();
    let mut months =
        months_in(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    for (date, digest) in exchange::digests(journal, since)? {
        months.entry(month_of(date)).or_default().digests.insert(date, digest);
    }
    let file =
        AGREED_MONTHS.with_key(journal.state, hash(&[folder.as_os_str().as_encoded_bytes()]));
    let before = file.read().unwrap_or_default();
    let mut agreed = BTreeMap::new();
    for (name, month) in months.into_iter().rev() {
        let state = hash(&[format!("{:?} {:?} {since}", month.files, month.digests).as_bytes()]);
        if before.get(&name) != Some(&state) {
            let own =
                folder.join(format!("{PREFIX}{name}-{:016x}.txt", exchange::writer_id(journal)?));
            month.sync(&name, &own, journal, since, traffic)?;
        }
        // A month that has just changed will not have this state again, and so is checked once more.
        agreed.insert(name, state);
    }
    if agreed != before {
        let _ = file.save(&agreed);
    }
    Ok(())
}

/// Lists the folder's files by month. A conflict copy's name begins as its original's does.
fn months_in(folder: &Path) -> io::Result<BTreeMap<String, Month>> {
    let mut months: BTreeMap<String, Month> = BTreeMap::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let name = entry.file_name();
        if let Some(month) = name.to_str().and_then(month_in_name)
            && let Ok(file) = entry.metadata()
            && file.is_file()
        {
            let version = (file.len(), file.ctime(), file.ctime_nsec());
            months.entry(month.into()).or_default().files.insert(entry.path(), version);
        }
    }
    Ok(months)
}

fn month_in_name(file_name: &str) -> Option<&str> {
    let month = file_name.strip_prefix(PREFIX)?.get(.."2026-03".len())?;
    let is_month = Day::from_date(&format!("{month}-01")).is_some();
    is_month.then_some(month)
}

fn month_of(date: Day) -> String {
    date.to_date().format("%Y-%m").to_string()
}

impl Month {
    fn sync(
        &self,
        name: &str,
        own: &Path,
        journal: &Journal,
        since: UnixTime,
        traffic: &mut Traffic,
    ) -> Result<()> {
        let bytes: u64 = self.files.values().map(|&(bytes, ..)| bytes).sum();
        ensure!(bytes <= MAX_BYTES_A_MONTH, "its files for {name} are past the limit of 64 MiB");
        let mut there: BTreeMap<Day, Lines> = BTreeMap::new();
        for path in self.files.keys() {
            let mut text = Vec::new();
            let read = files::open(path)
                .and_then(|(file, _)| file.take(MAX_BYTES_A_MONTH).read_to_end(&mut text));
            read.context(format!("cannot read {}", path.display()))?;
            for (date, line) in shareable_lines(&text, since) {
                there.entry(date).or_default().insert(line.into_owned());
            }
        }
        there.retain(|&date, _| month_of(date) == name);

        let theirs = there.iter().map(|(&date, lines)| (date, digest(lines))).collect();
        for date in plan::dates_that_differ(&self.digests, &theirs) {
            let known = exchange::lines_on(journal, date, since)?;
            let offered = there.remove(&date).unwrap_or_default();
            let incoming = plan::lacking(&known, &offered);
            exchange::add_lines(journal, date, &incoming)?;
            traffic.received += incoming.len();
            let outgoing = plan::lacking(&offered, &known);
            append(own, &outgoing).with_context(|| format!("cannot write {}", own.display()))?;
            traffic.sent += outgoing.len();
        }
        Ok(())
    }
}

/// Appends lines to this machine's file. A link that has come through the folder is never followed.
fn append(path: &Path, lines: &[&str]) -> io::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits() as i32;
    let mut file =
        File::options().read(true).append(true).create(true).custom_flags(flags).open(path)?;
    let length = file.metadata()?.len();
    let is_torn = length > 0 && fetch(&file, length - 1..length)? != b"\n";
    file.write_all(format!("{}{}\n", if is_torn { TORN } else { "" }, lines.join("\n")).as_bytes())
}
