//! Whether the shell hook and each agent have reported anything to canary.

use anyhow::Result;

use super::{Outcome, finding, passed};
use crate::agents::files::SESSION_STATES;
use crate::agents::files::UNKNOWN_PAYLOADS;
use crate::agents::{Agent, SessionState};
use crate::hours::{AgentEventKind, Event, Kind};
use crate::journal::Journal;
use crate::os::World;
use crate::replay::Entry;
use crate::setup::install_record::InstallRecord;
use crate::time::{DAY, Seconds, UnixTime};

const DATES_READ: usize = 14;
/// For this long after setup, silence only means that the person has not used it yet.
const TIME_TO_REPORT: Seconds = DAY;

pub fn shell_reports(world: &World, journal: &Journal, is_wired: bool) -> Outcome {
    let surface = "the shell hook";
    if !is_wired {
        return not_wired(surface);
    }
    if has_shell_reported(journal)? {
        return reported(surface);
    }
    let way_to_try = "open a new shell and run any command";
    silent(world, journal, surface, way_to_try, way_to_try)
}

pub fn has_shell_reported(journal: &Journal) -> Result<bool> {
    any_event(journal, |event| matches!(event.kind, Kind::Command { .. }))
}

pub fn agent_reports(
    world: &World,
    journal: &Journal,
    agent: &dyn Agent,
    is_wired: bool,
) -> Outcome {
    let name = agent.name();
    let title = agent.title();
    if !is_wired {
        return not_wired(title);
    }
    if UNKNOWN_PAYLOADS.named(journal.state, name).exists() {
        return finding(
            format!("{title} has sent events that canary cannot read"),
            changed_format(title),
        );
    }
    if has_agent_reported(journal, name)? {
        return reported(title);
    }
    let step = agent.last_step().map(|step| format!("{step}; then ")).unwrap_or_default();
    let way_to_try = format!("{step}send a prompt in {title}");
    let remedy = format!("{way_to_try}. If you have, {}", changed_format(title));
    silent(world, journal, title, &way_to_try, &remedy)
}

fn has_agent_reported(journal: &Journal, name: &str) -> Result<bool> {
    let mut sessions = SESSION_STATES.latest_first(journal.state);
    if sessions.any(|(_, state)| has_been_prompted(&state, name)) {
        return Ok(true);
    }
    // Turns from before setup may have been imported, and prove nothing about the wiring.
    let wired_at = InstallRecord::read(journal.state).wired_at.unwrap_or(UnixTime::MIN);
    any_event(journal, |event| event.at.unix >= wired_at && is_turn_of(event, name))
}

/// Tells whether this is a session of the named agent in which a person has sent a prompt.
fn has_been_prompted(state: &SessionState, name: &str) -> bool {
    state.info.agent == name && state.activity.asked_at.is_some() && state.is_attended()
}

fn is_turn_of(event: &Event, name: &str) -> bool {
    matches!(event.kind, Kind::Session { act: AgentEventKind::Turn, agent, .. } if agent.as_str() == name)
}

pub fn changed_format(title: &str) -> String {
    format!("the format has probably changed: upgrade canary, or report your {title} version")
}

fn not_wired(surface: &str) -> Outcome {
    passed(format!("{surface} is not wired, so none are expected"))
}

fn reported(surface: &str) -> Outcome {
    passed(format!("{surface} has reported"))
}

/// Judges a shell or an agent that is wired but has not reported, by how long ago setup ran.
fn silent(
    world: &World,
    journal: &Journal,
    surface: &str,
    way_to_try: &str,
    remedy: &str,
) -> Outcome {
    let wired_at = InstallRecord::read(journal.state).wired_at;
    if wired_at.is_some_and(|time| (0..TIME_TO_REPORT).contains(&(world.now.unix - time))) {
        passed(format!("{surface} has not been used since setup. To try it: {way_to_try}"))
    } else {
        finding(format!("{surface} is wired, but has never reported"), remedy)
    }
}

/// Tells whether the latest dates of the journal hold such an event.
fn any_event(journal: &Journal, wanted: impl Fn(&Event) -> bool) -> Result<bool> {
    for &date in journal.dates()?.iter().rev().take(DATES_READ) {
        let entries = journal.entries_on(date)?;
        if entries.iter().any(|entry| matches!(entry, Entry::Event(event) if wanted(event))) {
            return Ok(true);
        }
    }
    Ok(false)
}
