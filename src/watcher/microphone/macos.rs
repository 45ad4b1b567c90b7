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
    let is_siri = |process: &Process| process.words.first().is_some_and(|path| path.contains(SIRI));
    Ok(table.iter().any(|process| recorders.contains(&process.pid) && !is_siri(process)))
}

/// The pids for which an input is open. A tap on what is playing is an input too, and so is an
/// equaliser's device, which is made of the speakers; neither is a microphone.
fn recorders(report: &str) -> Vec<u32> {
    let recorder = |assertion: &str| {
        let field = |name| assertion.lines().find_map(|line| line.trim().strip_prefix(name));
        let resources = field("Resources:")?;
        let is_playback = assertion.contains("AudioTap") || resources.contains("Speaker");
        let pid = field("Created for PID:")?.split('.').next()?.trim().parse().ok();
        pid.filter(|_| resources.contains("audio-in") && !is_playback)
    };
    report.split("(coreaudiod): ").skip(1).filter_map(recorder).collect()
}
