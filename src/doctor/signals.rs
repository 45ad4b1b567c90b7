//! Signals gone flat: this is how a person learns that the transcript's format has changed.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

use super::{Check, Outcome, finding, passed};
use crate::claude::{self, Inspection};
use crate::fatigue::Kind;
use crate::files;
use crate::store::Store;
use crate::time::{DAY, Seconds};
use crate::world::{Deadline, World};

const RECENT: Seconds = 14 * DAY;
const TRANSCRIPTS_READ: usize = 6;
/// The start of a huge transcript tells as much as the whole.
const READING_TIME: Duration = Duration::from_secs(1);
const FORMAT_CHANGED: &str =
    "the format has probably changed: upgrade canary, or report your Claude Code version";

pub fn reports(store: &Store, shell_is_wired: bool, line_is_wired: bool) -> [(Check, Outcome); 2] {
    let check =
        |is_wired: bool, has_reported: &dyn Fn() -> Result<bool>, surface: &str, remedy: &str| {
            if !is_wired {
                passed(format!("the {surface} is not working, so none are expected"))
            } else if has_reported()? {
                passed(format!("the {surface} has reported"))
            } else {
                finding(format!("the {surface} is wired, but has never reported"), remedy)
            }
        };
    let any_kept =
        |wanted: fn(Kind) -> bool| Ok(store.kept_events()?.iter().any(|it| wanted(it.kind)));
    let commands = || any_kept(|kind| matches!(kind, Kind::Command { .. }));
    let refreshes =
        || Ok(store.has_cursors() || any_kept(|kind| matches!(kind, Kind::Session { .. }))?);
    let shell =
        check(shell_is_wired, &commands, "shell hook", "open a new shell and run any command");
    let line = check(
        line_is_wired,
        &refreshes,
        "status line",
        "send a prompt in Claude Code, in a terminal",
    );
    [(Check::ShellReports, shell), (Check::StatusLineReports, line)]
}

pub fn transcripts(world: &World) -> [(Check, Outcome); 3] {
    let recent = recent_transcripts(world);
    let check = |symptom: &str, has_it: fn(&Inspection) -> bool| {
        let recent = recent.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let flat: Vec<_> = recent.iter().filter(|(_, found)| has_it(found)).collect();
        // One odd session, such as a scripted one, is no change of format.
        match flat.first().filter(|_| 2 * flat.len() >= recent.len()) {
            Some((example, _)) => finding(
                format!("recent transcripts have {symptom}"),
                format!("{FORMAT_CHANGED}; one is {}", example.display()),
            ),
            None if recent.is_empty() => passed("there is no recent transcript to judge by"),
            None => passed(format!("{} recent transcripts read", recent.len())),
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
fn recent_transcripts(world: &World) -> Result<Vec<(PathBuf, Inspection)>> {
    let projects = claude::folder(world).join("projects");
    let mut found = Vec::new();
    for entry in
        WalkDir::new(&projects).min_depth(2).max_depth(2).into_iter().filter(|_| projects.exists())
    {
        let entry = entry?;
        let modified = entry.path().metadata().map_or(0, |file| file.mtime());
        if entry.path().extension().is_some_and(|it| it == "jsonl")
            && world.real_time() - modified < RECENT
        {
            found.push((modified, entry.into_path()));
        }
    }
    found.sort_unstable();
    let inspect = |(_, path): (_, PathBuf)| match Inspection::of(
        &path,
        Some(Deadline::after(world.patience(READING_TIME))),
    ) {
        Ok(it) => {
            (it.answers + it.undated_answers + it.skipped_lines > 0).then_some(Ok((path, it)))
        }
        Err(error) => Some(Err(files::unusable(&path, &error))),
    };
    found.into_iter().rev().filter_map(inspect).take(TRANSCRIPTS_READ).collect()
}
