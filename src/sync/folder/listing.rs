//! Which files a folder has, and which of them its service has not downloaded.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use chrono::Datelike;

use crate::time::Day;

const PREFIX: &str = "canary-";
/// What a service puts before and after the name of a file that it has not downloaded: iCloud before
/// macOS 14, Syncthing while it downloads, and the virtual files of Nextcloud and ownCloud.
const PLACEHOLDERS: [(&str, &str); 5] = [
    (".", ".icloud"),
    (".syncthing.", ".tmp"),
    ("~syncthing~", ".tmp"),
    ("", ".nextcloud"),
    ("", ".owncloud"),
];

/// A folder's files of one month.
#[derive(Debug, Default)]
pub struct MonthFiles {
    /// The size and the time of each.
    pub present: BTreeMap<PathBuf, (u64, i64, i64)>,
    pub not_downloaded: BTreeSet<String>,
    /// Those of other machines that are empty. A full disk leaves one, and so do some services.
    pub empty: BTreeSet<String>,
}

/// Names the file that a machine writes a month's lines to.
pub fn file_name(month: &str, machine_id: u64) -> String {
    format!("{PREFIX}{month}-{machine_id:016x}.txt")
}

pub fn month_of(date: Day) -> String {
    date.to_date().format("%Y-%m").to_string()
}

pub fn is_same_month(one: Day, other: Day) -> bool {
    one.to_date().with_day(1) == other.to_date().with_day(1)
}

/// Lists the folder's files by month. A conflict copy's name begins as its original's does.
pub fn months_in(folder: &Path, own_id: u64) -> io::Result<BTreeMap<String, MonthFiles>> {
    let mut months: BTreeMap<String, MonthFiles> = BTreeMap::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let awaited = name_behind_placeholder(&name);
        let Some(month) = month_in_name(awaited.unwrap_or(&name)) else { continue };
        let Some(file) = entry.metadata().ok().filter(|file| file.is_file()) else { continue };
        let files = months.entry(month.into()).or_default();
        match awaited {
            // Syncthing keeps the old version until it has all of the new one.
            Some(awaited) if folder.join(awaited).exists() => {}
            Some(awaited) => files.not_downloaded.extend([awaited.to_owned()]),
            None if file.len() == 0 && name != file_name(month, own_id) => {
                files.empty.insert(name.clone());
            }
            None => {
                files.present.insert(entry.path(), (file.len(), file.ctime(), file.ctime_nsec()));
            }
        }
    }
    Ok(months)
}

fn name_behind_placeholder(name: &str) -> Option<&str> {
    PLACEHOLDERS.iter().find_map(|(before, after)| name.strip_prefix(before)?.strip_suffix(after))
}

fn month_in_name(file_name: &str) -> Option<&str> {
    let month = file_name.strip_prefix(PREFIX)?.get(.."2026-03".len())?;
    let is_month = Day::from_date(&format!("{month}-01")).is_some();
    is_month.then_some(month)
}
