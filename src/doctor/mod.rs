//! `canary doctor`: the checks that say why the bird is missing, or has stopped noticing things.

mod agent_files;
mod ignored;
mod report;
mod shell;
mod signals;
mod status_line;
mod transcripts;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use rustix::fs::Access;

pub use self::ignored::ignored_in;
pub use self::report::Report;
use crate::agents::{AGENTS, Agent, Conflict, Effect};
use crate::fatigue::MAX_SCORE;
use crate::journal::Journal;
use crate::os::World;
use crate::settings::{Name, Settings, phrases};
use crate::setup::agent::is_installed;
use crate::setup::install_record::InstallRecord;
use crate::setup::watcher::login_entry;
use crate::state::{Declaration, DeletedBy, StateFile};
use crate::sync::PeerStatus;
use crate::watcher::{self, Sight};

/// Hashes of the findings that were reported last time.
pub const FINDINGS_SEEN: StateFile<BTreeSet<u64>> =
    StateFile::single("local/findings", DeletedBy::Purge);
/// The person lists the muted checks in it.
pub const IGNORED: Declaration = Declaration::file("doctor-ignore", DeletedBy::Purge);
pub const FILES: &[Declaration] = &[FINDINGS_SEEN.declaration, IGNORED];

/// The report lists the checks in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Check {
    ShellHook,
    StatusLine,
    AgentWiring,
    StateFolder,
    Settings,
    FakeClock,
    Presence,
    Login,
    Programs,
    Calls,
    Sync,
    ShellReports,
    StatusLineReports,
    AgentReports,
    TranscriptTurns,
    TranscriptTimes,
    TranscriptLines,
}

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

impl Check {
    /// Returns the check's name in the report and in the `doctor-ignore` file.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no check is hidden from clap").get_name().to_owned()
    }
}

fn has_passed(outcome: &Outcome) -> bool {
    matches!(outcome, Ok(Verdict::Passed(_)))
}

/// Runs every check, and returns the outcomes in the report's order.
pub fn examine(world: &World, settings: &Settings, journal: &Journal) -> Vec<(Check, Outcome)> {
    let hook = shell::check(world, journal);
    let [input, programs, calls] = watcher::sights();
    let mut checks = vec![
        (Check::ShellReports, signals::shell_reports(world, journal, has_passed(&hook))),
        (Check::ShellHook, hook),
        (Check::StateFolder, state_folder(settings, journal)),
        (Check::Settings, values(world, settings)),
        (Check::FakeClock, fake_clock(world)),
        (Check::Presence, sight(input)),
        (Check::Login, login(world, settings)),
        (Check::Programs, sight(programs)),
        (Check::Calls, sight(calls)),
    ];
    for name in &settings.peers {
        checks.push((Check::Sync, sync(world, &PeerStatus::of(journal.state, name))));
    }
    let refused = InstallRecord::read(journal.state).refused_agents;
    for &agent in AGENTS.iter().filter(|&&agent| is_installed(world, agent)) {
        checks.extend(examine_agent(world, journal, agent, refused.contains(agent.name())));
    }
    checks.sort_by_key(|&(check, _)| check);
    checks
}

fn examine_agent(
    world: &World,
    journal: &Journal,
    agent: &dyn Agent,
    was_refused: bool,
) -> Vec<(Check, Outcome)> {
    let title = agent.title();
    let (wiring_check, reports_check, wiring) = match agent.status_line_here(world) {
        Some(line) => {
            let wiring = line.and_then(|line| status_line::check(world, journal, agent, line));
            (Check::StatusLine, Check::StatusLineReports, wiring)
        }
        None => {
            let wiring =
                agent_files::check(world, agent).with_context(|| format!("a file of {title}'s"));
            (Check::AgentWiring, Check::AgentReports, wiring)
        }
    };
    let is_wired = has_passed(&wiring);
    if was_refused && !is_wired {
        let name = agent.name();
        let detail = format!("you took canary out of {title}; `canary setup {name}` adds it");
        return vec![(wiring_check, passed(detail))];
    }
    let reports = signals::agent_reports(world, journal, agent, is_wired);
    let mut checks = vec![(reports_check, reports), (wiring_check, wiring)];
    if let Some(format) = agent.transcripts() {
        checks.extend(transcripts::check(world, agent, format));
    }
    checks
}

/// Passes, unless one of the agent's settings keeps canary from running.
fn unless_switched_off(world: &World, agent: &dyn Agent, detail: String) -> Outcome {
    match agent.conflicts(world).into_iter().find(|conflict| conflict.effect != Effect::Annoys) {
        Some(Conflict { problem, remedy, .. }) => finding(problem, remedy),
        None => passed(detail),
    }
}

fn state_folder(settings: &Settings, journal: &Journal) -> Outcome {
    // A trial write would bring the folder back after `uninstall --purge`.
    if is_yet_to_be_made(&settings.paths.folder) {
        return passed(format!("{} is made at the first use", settings.paths.folder.display()));
    }
    match journal.load().strict().and_then(|_| journal.check_writable()) {
        Ok(()) => passed(format!("{} can be read and written", settings.paths.folder.display())),
        Err(error) => {
            finding(format!("{error:#}"), "until that is mended, the bird forgets your work")
        }
    }
}

/// Says whether a folder is missing from a place where it could be made.
fn is_yet_to_be_made(folder: &Path) -> bool {
    let parent = folder.parent().unwrap_or(folder);
    !folder.exists() && parent.is_dir() && rustix::fs::access(parent, Access::WRITE_OK).is_ok()
}

fn values(world: &World, settings: &Settings) -> Outcome {
    let mut problems = settings.warnings.clone();
    if let Some(error) = &settings.unreadable_config {
        problems.push(format!("{error:#}"));
    }
    problems.extend(world.variable_names().filter_map(|name| Name::misspelt(&name)));
    problems.extend(corpus_errors(settings).iter().map(|error| format!("{error:#}")));
    if settings.disabled {
        problems.push("CANARY_DISABLED is on, so nothing is drawn".into());
    }
    if !problems.is_empty() {
        return finding(
            problems.join("; "),
            "`canary config` shows where each is set, and changes it",
        );
    }
    match settings.style.min_score {
        0 => passed("all are valid"),
        least @ 1..=MAX_SCORE => {
            passed(format!("all are valid; CANARY_MIN_SCORE hides the bird below {least}"))
        }
        _ => passed(
            "all are valid, but CANARY_MIN_SCORE is over 100 and hides the bird at every score",
        ),
    }
}

fn corpus_errors(settings: &Settings) -> Vec<anyhow::Error> {
    match phrases::in_use(&settings.speech) {
        Ok((corpus, mut errors)) => {
            if let Err(error) = phrases::check_language(&corpus, &settings.speech.language) {
                errors.push(error);
            }
            errors
        }
        Err(error) => vec![error],
    }
}

/// Gives a finding only for what could be seen and is not. Opting out is no fault.
fn sight(Sight { seen, remedy, is_fault }: Sight) -> Outcome {
    match remedy {
        Some(remedy) if is_fault => finding(seen, remedy),
        Some(remedy) => passed(format!("{seen}. To see more: {remedy}")),
        None => passed(seen),
    }
}

fn login(world: &World, settings: &Settings) -> Outcome {
    match login_entry::path_here(world) {
        Some(path) if path.exists() => {
            passed(format!("the watcher's login entry is {}", path.display()))
        }
        Some(_) if settings.sensing.wants_watcher => finding(
            "nothing starts the watcher at login, so a call before your first prompt is missed",
            "run `canary setup`",
        ),
        _ => passed("the watcher needs no login entry here"),
    }
}

fn sync(world: &World, status: &PeerStatus) -> Outcome {
    match status.problem() {
        // The time of the last success would make the finding a new one at each run.
        Some(problem) => {
            finding(format!("{}: {problem}", status.name), "mend that, and run `canary sync`")
        }
        None => passed(status.describe(world.now.unix)),
    }
}

fn fake_clock(world: &World) -> Outcome {
    if world.clock_is_fake {
        finding("CANARY_NOW is set, so no time passes for the bird", "unset CANARY_NOW")
    } else {
        passed("the clock is the real one")
    }
}
