//! Compares settings through a folder. A machine whose bird is not the default one says so in a file
//! of its own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::listing::{file_name, month_of};
use super::open_own;
use crate::os::files;
use crate::sync::bird_settings::BirdSettings;
use crate::sync::machine::ThisMachine;
use crate::time::Day;

const PREFIX: &str = "settings-";
const SUFFIX: &str = ".json";

/// Brings this machine's file up to date, and describes how another machine's settings differ.
///
/// Fails if that file cannot be written.
pub fn compare(folder: &Path, machine: ThisMachine, own_id: u64) -> Result<Option<String>> {
    let ours = BirdSettings::of(machine.world);
    let own_file = folder.join(format!("{PREFIX}{own_id:016x}{SUFFIX}"));
    if read(&own_file).unwrap_or_default() != ours {
        write(&own_file, &ours).context(format!("cannot write {}", own_file.display()))?;
    }
    let today = Day::of(machine.world.now.unix);
    let mut paths: Vec<_> = files::paths_in(folder).collect();
    paths.retain(|path| writer_of(path).is_some_and(|id| is_in_use(id, folder, today)));
    paths.sort();
    Ok(paths.iter().find_map(|path| ours.describe_difference(&read(path)?)))
}

fn writer_of(path: &Path) -> Option<u64> {
    let id = path.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?;
    u64::from_str_radix(id, 16).ok()
}

/// Says whether a machine has written lines lately. One that was given away cannot be set right.
fn is_in_use(id: u64, folder: &Path, today: Day) -> bool {
    [today, today.plus(-14)]
        .iter()
        .any(|&date| folder.join(file_name(&month_of(date), id)).exists())
}

fn read(path: &Path) -> Option<BirdSettings> {
    serde_json::from_slice(&files::read(path).ok()??).ok()
}

fn write(path: &Path, settings: &BirdSettings) -> io::Result<()> {
    if *settings == BirdSettings::default() {
        return fs::remove_file(path);
    }
    let mut file = open_own(path, File::options().write(true).truncate(true))?;
    file.write_all((serde_json::to_string(settings)? + "\n").as_bytes())
}
