//! Reads an agent's recent transcripts, to notice when their format has changed.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

use super::signals::changed_format;
use super::{Check, Outcome, finding, passed};
use crate::agents::{Agent, Inspection, Transcripts};
use crate::os::{Deadline, World, files};
use crate::time::{DAY, Seconds};

const RECENT: Seconds = 14 * DAY;
const TRANSCRIPTS_READ: usize = 6;
/// The start of a huge transcript tells as much as the whole.
const READING_TIME: Duration = Duration::from_secs(1);

pub fn check(world: &World, agent: &dyn Agent, format: Transcripts) -> [(Check, Outcome); 3] {
    let recent = recent_transcripts(world, agent, format);
    let title = agent.title();
    let turns = judge(&recent, title, "assistant work but no turns", lacks_turns);
    let times = judge(&recent, title, "assistant work but no timestamps", lacks_times);
    let lines = judge(&recent, title, "many unreadable lines", has_unreadable_lines);
    [
        (Check::TranscriptTurns, turns),
        (Check::TranscriptTimes, times),
        (Check::TranscriptLines, lines),
    ]
}

fn lacks_turns(inspection: &Inspection) -> bool {
    inspection.answers > 0 && inspection.turns + inspection.scripted_turns == 0
}

fn lacks_times(inspection: &Inspection) -> bool {
    inspection.undated_answers > inspection.answers
}

fn has_unreadable_lines(inspection: &Inspection) -> bool {
    inspection.skipped_lines >= 3 && inspection.skipped_lines * 10 > inspection.lines
}

/// Gives a finding if at least half of the recent transcripts have the symptom. One odd session,
/// such as a scripted one, is no change of format.
fn judge(
    recent: &Result<Vec<(PathBuf, Inspection)>>,
    title: &str,
    symptom: &str,
    has_symptom: fn(&Inspection) -> bool,
) -> Outcome {
    let recent = recent.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    if recent.is_empty() {
        return passed(format!("{title} has no recent transcript to judge by"));
    }
    let affected: Vec<_> =
        recent.iter().filter(|(_, inspection)| has_symptom(inspection)).collect();
    if 2 * affected.len() < recent.len() {
        return passed(format!("{} recent transcripts of {title} read", recent.len()));
    }
    let (example, _) = affected[0];
    finding(
        format!("recent transcripts of {title} have {symptom}"),
        format!("{}; one is {}", changed_format(title), example.display()),
    )
}

/// Inspects the newest transcripts that hold anything to judge by.
fn recent_transcripts(
    world: &World,
    agent: &dyn Agent,
    format: Transcripts,
) -> Result<Vec<(PathBuf, Inspection)>> {
    let (subfolder, depth) = format.place;
    let folder = agent.folder(world).join(subfolder);
    let mut found = Vec::new();
    let mut read = Vec::new();
    if !folder.exists() {
        return Ok(read);
    }
    for entry in WalkDir::new(&folder).min_depth(depth).max_depth(depth) {
        let path = entry?.into_path();
        let modified = path.metadata().map_or(0, |file| file.mtime());
        if path.extension().is_some_and(|ending| ending == "jsonl")
            && world.real_time() - modified < RECENT
        {
            found.push((modified, path));
        }
    }
    found.sort_unstable();
    while let Some((_, path)) = found.pop()
        && read.len() < TRANSCRIPTS_READ
    {
        let deadline = Some(Deadline::after(world.timeout(READING_TIME)));
        let inspection = Inspection::of(format, &path, deadline)
            .map_err(|error| files::unusable(&path, &error))?;
        if inspection.answers + inspection.undated_answers + inspection.skipped_lines > 0 {
            read.push((path, inspection));
        }
    }
    Ok(read)
}
