//! Says why the bird is missing, or has stopped noticing things.

mod ignored;
mod report;
mod shell;
mod signals;
mod status_line;

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::PossibleValue;

pub use self::ignored::ignored_in;
pub use self::report::Report;
use super::agent::{Health, health, is_installed};
use crate::fatigue::MAX_SCORE;
use crate::os::World;
use crate::settings::{Name, Settings, phrases};
use crate::sources::agents::{AGENTS, Agent, Conflict, Effect};
use crate::store::Store;
use crate::sync::PeerStatus;
use crate::watcher::{PresenceStatus, describe_calls};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Check {
    ShellHook,
    StatusLine,
    AgentWiring,
    StateFolder,
    Settings,
    FakeClock,
    Presence,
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
    /// As it is listed and ignored.
    pub fn name(self) -> String {
        self.to_possible_value().iter().map(PossibleValue::get_name).collect()
    }
}

pub fn examine(world: &World, settings: &Settings, store: &Store) -> Vec<(Check, Outcome)> {
    let is_wired = |outcome: &Outcome| matches!(outcome, Ok(Verdict::Passed(_)));
    let hook = shell::check(world);
    let mut checks = vec![
        (Check::ShellReports, signals::shell_reports(store, is_wired(&hook))),
        (Check::ShellHook, hook),
        (Check::StateFolder, state_folder(settings, store)),
        (Check::Settings, values(world, settings)),
        (Check::FakeClock, fake_clock(world)),
        (Check::Presence, presence(PresenceStatus::from_here(world, settings, store))),
        (Check::Calls, passed(describe_calls(world, settings, store))),
    ];
    checks.extend(
        settings.peers.iter().map(|name| (Check::Sync, sync(world, &PeerStatus::of(store, name)))),
    );
    for &agent in AGENTS {
        let (wiring, reports) = match agent.status_line_here(world) {
            Some(line) => (
                (Check::StatusLine, line.and_then(|it| status_line::check(world, agent, it))),
                Check::StatusLineReports,
            ),
            None if is_installed(world, agent) => {
                ((Check::AgentWiring, agent_wiring(world, agent)), Check::AgentReports)
            }
            None => continue,
        };
        checks.push((reports, signals::agent_reports(store, agent, is_wired(&wiring.1))));
        checks.push(wiring);
        checks.extend(
            agent.transcripts().into_iter().flat_map(|it| signals::transcripts(world, agent, it)),
        );
    }
    checks.sort_by_key(|&(check, _)| check as u8);
    checks
}

fn agent_wiring(world: &World, agent: &dyn Agent) -> Outcome {
    let (title, run_setup) = (agent.title(), format!("run: canary setup {}", agent.name()));
    match health(world, agent).with_context(|| format!("a file of {title}'s"))? {
        Health::Wired => unless_switched_off(world, agent, format!("{title} is wired")),
        Health::Missing(file) => finding(
            format!("{title} is installed, but canary is not in {}", file.display()),
            run_setup,
        ),
        Health::LostItsBinary(file) => {
            finding(format!("{} runs a canary that is not there", file.display()), run_setup)
        }
    }
}

/// For an agent whose files have canary in them.
fn unless_switched_off(world: &World, agent: &dyn Agent, detail: String) -> Outcome {
    match agent.conflicts(world).into_iter().find(|conflict| conflict.effect != Effect::Annoys) {
        Some(Conflict { problem, remedy, .. }) => finding(problem, remedy),
        None => passed(detail),
    }
}

fn state_folder(settings: &Settings, store: &Store) -> Outcome {
    match store.load().strict().and_then(|_| store.check_writable()) {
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
    let of_the_corpus = match phrases::in_use(&settings.speech) {
        Ok((corpus, mut left_out)) => {
            left_out.extend(phrases::check_language(&corpus, &settings.speech.language).err());
            left_out
        }
        Err(error) => vec![error],
    };
    problems.extend(of_the_corpus.iter().map(|error| format!("{error:#}")));
    problems.extend(settings.disabled.then(|| "CANARY_DISABLED is on, so nothing is drawn".into()));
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

/// A machine with no desktop, or a person who wants none seen, is not at fault.
fn presence(PresenceStatus { seen, remedy, misses_a_desktop }: PresenceStatus) -> Outcome {
    match remedy {
        Some(remedy) if misses_a_desktop => finding(seen, remedy),
        Some(remedy) => passed(format!("{seen}. To see more: {remedy}")),
        None => passed(seen),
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
    match world.clock_is_fake {
        true => finding("CANARY_NOW is set, so no time passes for the bird", "unset CANARY_NOW"),
        false => passed("the clock is the real one"),
    }
}
