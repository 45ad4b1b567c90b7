//! Signals gone flat: this is how a person learns that the transcript's format has changed.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

use super::{Check, Outcome, finding, passed};
use crate::fatigue::{AgentEventKind, Entry, Kind};
use crate::os::{Deadline, World, files};
use crate::sources::agents::{Agent, Inspection, SessionState, Transcripts};
use crate::store::{SessionFile, Store};
use crate::time::{DAY, Seconds};

const RECENT: Seconds = 14 * DAY;
const DATES_READ: usize = 14;
const TRANSCRIPTS_READ: usize = 6;
/// The start of a huge transcript tells as much as the whole.
const READING_TIME: Duration = Duration::from_secs(1);

pub fn shell_reports(store: &Store, is_wired: bool) -> Outcome {
    let has_reported = || any_kept(store, |kind| matches!(kind, Kind::Command { .. }));
    reports("the shell hook", is_wired, has_reported, "open a new shell and run any command")
}

pub fn agent_reports(store: &Store, agent: &dyn Agent, is_wired: bool) -> Outcome {
    let (name, title) = (agent.name(), agent.title());
    if is_wired && store.written_at(SessionFile::UnknownPayload(name)).is_some() {
        return finding(
            format!("{title} has sent events that canary cannot read"),
            changed_format(title),
        );
    }
    let is_its_turn = |kind| matches!(kind, Kind::Session { act: AgentEventKind::Turn, agent, .. } if agent.as_str() == name);
    let is_its_session = |(_, it): (_, SessionState)| {
        it.window.agent == name && it.activity.asked_at.is_some() && it.is_attended()
    };
    let has_reported = || Ok(store.cursors().any(is_its_session) || any_kept(store, is_its_turn)?);
    let step = agent.last_step().map(|it| format!("{it}; then ")).unwrap_or_default();
    let remedy = format!("{step}send a prompt in {title}. If you have, {}", changed_format(title));
    reports(title, is_wired, has_reported, &remedy)
}

fn changed_format(title: &str) -> String {
    format!("the format has probably changed: upgrade canary, or report your {title} version")
}

fn reports(
    surface: &str,
    is_wired: bool,
    has_reported: impl Fn() -> Result<bool>,
    remedy: &str,
) -> Outcome {
    if !is_wired {
        passed(format!("{surface} is not wired, so none are expected"))
    } else if has_reported()? {
        passed(format!("{surface} has reported"))
    } else {
        finding(format!("{surface} is wired, but has never reported"), remedy)
    }
}

/// Among the events of the latest dates that have any.
fn any_kept(store: &Store, wanted: impl Fn(Kind) -> bool) -> Result<bool> {
    let is_wanted = |entry: &Entry| matches!(entry, Entry::Event(event) if wanted(event.kind));
    for &date in store.dates()?.iter().rev().take(DATES_READ) {
        if store.entries_on(date)?.iter().any(is_wanted) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn transcripts(world: &World, agent: &dyn Agent, format: Transcripts) -> [(Check, Outcome); 3] {
    let (recent, title) = (recent_transcripts(world, agent, format), agent.title());
    let remedy = changed_format(title);
    let check = |symptom: &str, has_it: fn(&Inspection) -> bool| {
        let recent = recent.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let flat: Vec<_> = recent.iter().filter(|(_, found)| has_it(found)).collect();
        // One odd session, such as a scripted one, is no change of format.
        match flat.first() {
            Some((example, _)) if 2 * flat.len() >= recent.len() => finding(
                format!("recent transcripts of {title} have {symptom}"),
                format!("{remedy}; one is {}", example.display()),
            ),
            _ if recent.is_empty() => {
                passed(format!("{title} has no recent transcript to judge by"))
            }
            _ => passed(format!("{} recent transcripts of {title} read", recent.len())),
        }
    };
    let turns = check("assistant work but no turns", |it| it.answers > 0 && it.turns == 0);
    let times = check("assistant work but no timestamps", |it| it.undated_answers > it.answers);
    let lines = check("many unreadable lines", |it| {
        it.skipped_lines >= 3 && it.skipped_lines * 10 > it.lines
    });
    [
        (Check::TranscriptTurns, turns),
        (Check::TranscriptTimes, times),
        (Check::TranscriptLines, lines),
    ]
}

/// The newest ones that hold anything to judge by.
fn recent_transcripts(
    world: &World,
    agent: &dyn Agent,
    format: Transcripts,
) -> Result<Vec<(PathBuf, Inspection)>> {
    let (folder, depth) = (agent.folder(world).join(format.place.0), format.place.1);
    let (mut found, mut read) = (Vec::new(), Vec::new());
    if !folder.exists() {
        return Ok(read);
    }
    for entry in WalkDir::new(&folder).min_depth(depth).max_depth(depth) {
        let path = entry?.into_path();
        let modified = path.metadata().map_or(0, |file| file.mtime());
        if path.extension().is_some_and(|it| it == "jsonl") && world.real_time() - modified < RECENT
        {
            found.push((modified, path));
        }
    }
    found.sort_unstable();
    while let Some((_, path)) = found.pop()
        && read.len() < TRANSCRIPTS_READ
    {
        let deadline = Some(Deadline::after(world.timeout(READING_TIME)));
        let it =
            Inspection::of(format, &path, deadline).map_err(|it| files::unusable(&path, &it))?;
        if it.answers + it.undated_answers + it.skipped_lines > 0 {
            read.push((path, it));
        }
    }
    Ok(read)
}
