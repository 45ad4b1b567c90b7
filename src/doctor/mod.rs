//! Says why the bird is missing, or has stopped noticing things.

mod report;
mod shell;
mod signals;
mod status_line;

use anyhow::Result;

pub use self::report::Report;
use crate::phrases;
use crate::settings::{Name, Settings};
use crate::store::Store;
use crate::world::World;

/// The names by which checks are listed and ignored, in the order of `examine`.
pub const CHECKS: [&str; 10] = [
    "shell-hook",
    "status-line",
    "state-folder",
    "settings",
    "fake-clock",
    "shell-reports",
    "status-line-reports",
    "transcript-turns",
    "transcript-times",
    "transcript-lines",
];

pub enum Verdict {
    Passed(String),
    Finding { problem: String, remedy: String },
}

/// An error is a check that could not run.
pub type Outcome = Result<Verdict>;

fn passed(detail: impl Into<String>) -> Outcome {
    Ok(Verdict::Passed(detail.into()))
}

fn finding(problem: impl Into<String>, remedy: impl Into<String>) -> Outcome {
    Ok(Verdict::Finding { problem: problem.into(), remedy: remedy.into() })
}

pub fn examine(world: &World, settings: &Settings, store: &Store) -> [Outcome; CHECKS.len()] {
    let (hook, line) = (shell::check(world), status_line::check(world));
    let is_wired = |outcome: &Outcome| matches!(outcome, Ok(Verdict::Passed(_)));
    let [shell_reports, line_reports] = signals::reports(store, is_wired(&hook), is_wired(&line));
    let [turns, times, lines] = signals::transcripts(world);
    let (folder, values, clock) =
        (state_folder(settings, store), values(world, settings), fake_clock(world));
    [hook, line, folder, values, clock, shell_reports, line_reports, turns, times, lines]
}

fn state_folder(settings: &Settings, store: &Store) -> Outcome {
    match store.look().strict().and_then(|_| store.check_writable()) {
        Ok(()) => passed(format!("{} can be read and written", settings.paths.folder.display())),
        Err(error) => {
            finding(format!("{error:#}"), "until that is mended, the bird forgets your work")
        }
    }
}

fn values(world: &World, settings: &Settings) -> Outcome {
    let mut problems = settings.warnings.clone();
    problems.extend(settings.unreadable_config.as_ref().map(|error| format!("{error:#}")));
    problems.extend(world.variable_names().filter_map(|name| Name::misspelt(&name)));
    problems.extend(phrases::in_use(&settings.speech).err().map(|error| format!("{error:#}")));
    problems.extend(settings.disabled.then(|| "CANARY_DISABLED is on, so nothing is drawn".into()));
    if !problems.is_empty() {
        let config = settings.paths.folder.join("config");
        return finding(
            problems.join("; "),
            format!("change it in your environment or in {}", config.display()),
        );
    }
    match settings.style.min_score {
        0 => passed("all are valid"),
        least => passed(format!("all are valid; CANARY_MIN_SCORE hides the bird below {least}")),
    }
}

fn fake_clock(world: &World) -> Outcome {
    match world.filled(Name::Now.variable()) {
        Some(_) => finding("CANARY_NOW is set, so no time passes for the bird", "unset CANARY_NOW"),
        None => passed("the clock is the real one"),
    }
}
