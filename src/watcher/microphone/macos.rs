//! macOS: coreaudiod keeps the machine awake for each open input, and `pmset` lists that.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::os::processes::{self, Owner, Process};

/// It listens for "Hey Siri" all day.
const SIRI: &str = "corespeechd";

pub fn is_in_use(pmset: &Path) -> Result<bool> {
    let report = super::output_of(Command::new(pmset).args(["-g", "assertions"]), "pmset")?;
    let recorders = recorders(&report);
    if recorders.is_empty() {
        return Ok(false);
    }
    let table = processes::read(Owner::Anyone)?;
    Ok(table.iter().any(|process| recorders.contains(&process.pid) && !is_siri(process)))
}

fn is_siri(process: &Process) -> bool {
    process.words.first().is_some_and(|path| path.contains(SIRI))
}

/// Lists the pids for which a microphone is open.
fn recorders(report: &str) -> Vec<u32> {
    report.split("(coreaudiod): ").skip(1).filter_map(recorder_in).collect()
}

/// Gives an assertion's pid, if it is for a microphone. A tap on what is playing is an input too,
/// and so is an equaliser's device, which is made of the speakers.
fn recorder_in(assertion: &str) -> Option<u32> {
    let resources = field_of(assertion, "Resources:")?;
    let is_playback = assertion.contains("AudioTap") || resources.contains("Speaker");
    if is_playback || !resources.contains("audio-in") {
        return None;
    }
    field_of(assertion, "Created for PID:")?.split('.').next()?.trim().parse().ok()
}

fn field_of<'a>(assertion: &'a str, name: &str) -> Option<&'a str> {
    assertion.lines().find_map(|line| line.trim().strip_prefix(name))
}
