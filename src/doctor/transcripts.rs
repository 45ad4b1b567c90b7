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
    let remedy = changed_format(title);
    let check = |symptom: &str, has_it: fn(&Inspection) -> bool| {
        let recent = recent.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let affected: Vec<_> = recent.iter().filter(|(_, found)| has_it(found)).collect();
        // One odd session, such as a scripted one, is no change of format.
        match affected.first() {
            Some((example, _)) if 2 * affected.len() >= recent.len() => finding(
                format!("recent transcripts of {title} have {symptom}"),
                format!("{remedy}; one is {}", example.display()),
            ),
            _ if recent.is_empty() => {
                passed(format!("{title} has no recent transcript to judge by"))
            }
            _ => passed(format!("{} recent transcripts of {title} read", recent.len())),
        }
    };
    let turns = check("assistant work but no turns", |read| read.answers > 0 && read.turns == 0);
    let times =
        check("assistant work but no timestamps", |read| read.undated_answers > read.answers);
    let lines = check("many unreadable lines", |read| {
        read.skipped_lines >= 3 && read.skipped_lines * 10 > read.lines
    });
    [
        (Check::TranscriptTurns, turns),
        (Check::TranscriptTimes, times),
        (Check::TranscriptLines, lines),
    ]
}

/// The newest transcripts that hold anything to judge by.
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
