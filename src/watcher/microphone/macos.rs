//! macOS: coreaudiod keeps the machine awake for each open input, and `pmset` lists that.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::os::processes::{self, Owner};

/// It listens for "Hey Siri" all day.
const SIRI: &str = "corespeechd";

pub fn recorders(pmset: &Path) -> Result<Vec<String>> {
    let report = super::output_of(Command::new(pmset).args(["-g", "assertions"]), "pmset")?;
    let pids = recording_pids(&report);
    if pids.is_empty() {
        return Ok(Vec::new());
    }
    let table = processes::read(Owner::Anyone)?;
    let recording = table.iter().filter(|process| pids.contains(&process.pid));
    let names = recording.filter_map(|process| Some(program_at(process.words.first()?)));
    Ok(names.filter(|name| !name.contains(SIRI)).map(String::from).collect())
}

/// Names a program by its path. The process that records is often a helper, whose own bundle is
/// inside the program's.
fn program_at(path: &str) -> &str {
    let outermost_bundle = path.split('/').find_map(|folder| folder.strip_suffix(".app"));
    outermost_bundle.or(path.rsplit('/').next()).unwrap_or_default()
}

/// Lists the pids for which a microphone is open.
fn recording_pids(report: &str) -> Vec<u32> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_is_named_for_the_outermost_bundle_that_holds_it() {
        let helper =
            "/Applications/Discord.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper";
        assert_eq!(
            [helper, "/usr/libexec/avconferenced"].map(program_at),
            ["Discord", "avconferenced"]
        );
    }
}
