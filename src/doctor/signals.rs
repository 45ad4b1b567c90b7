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
use crate::time::{DAY, Seconds};

const DATES_READ: usize = 14;
/// For this long after setup, silence only means that the person has not used it yet.
const TIME_TO_REPORT: Seconds = DAY;

pub fn shell_reports(world: &World, journal: &Journal, is_wired: bool) -> Outcome {
    let has_reported = || any_event(journal, |event| matches!(event.kind, Kind::Command { .. }));
    let way_to_try = "open a new shell and run any command";
    reports(world, journal, "the shell hook", is_wired, has_reported, way_to_try, way_to_try)
}

pub fn agent_reports(
    world: &World,
    journal: &Journal,
    agent: &dyn Agent,
    is_wired: bool,
) -> Outcome {
    let name = agent.name();
    let title = agent.title();
    if is_wired && UNKNOWN_PAYLOADS.named(journal.state, name).exists() {
        return finding(
            format!("{title} has sent events that canary cannot read"),
            changed_format(title),
        );
    }
    // Turns from before setup may have been imported, and prove nothing about the wiring.
    let wired_at = InstallRecord::read(journal.state).wired_at;
    let is_its_turn = |event: &Event| {
        Some(event.at.unix) >= wired_at
            && matches!(event.kind, Kind::Session { act: AgentEventKind::Turn, agent, .. } if agent.as_str() == name)
    };
    let is_its_session = |(_, state): (_, SessionState)| {
        state.info.agent == name && state.activity.asked_at.is_some() && state.is_attended()
    };
    let has_reported = || {
        Ok(SESSION_STATES.latest_first(journal.state).any(is_its_session)
            || any_event(journal, is_its_turn)?)
    };
    let step = agent.last_step().map(|step| format!("{step}; then ")).unwrap_or_default();
    let way_to_try = format!("{step}send a prompt in {title}");
    let remedy = format!("{way_to_try}. If you have, {}", changed_format(title));
    reports(world, journal, title, is_wired, has_reported, &way_to_try, &remedy)
}

pub fn changed_format(title: &str) -> String {
    format!("the format has probably changed: upgrade canary, or report your {title} version")
}

fn reports(
    world: &World,
    journal: &Journal,
    surface: &str,
    is_wired: bool,
    has_reported: impl Fn() -> Result<bool>,
    way_to_try: &str,
    remedy: &str,
) -> Outcome {
    let is_recent = |time| (0..TIME_TO_REPORT).contains(&(world.now.unix - time));
    if !is_wired {
        passed(format!("{surface} is not wired, so none are expected"))
    } else if has_reported()? {
        passed(format!("{surface} has reported"))
    } else if InstallRecord::read(journal.state).wired_at.is_some_and(is_recent) {
        passed(format!("{surface} has not been used since setup. To try it: {way_to_try}"))
    } else {
        finding(format!("{surface} is wired, but has never reported"), remedy)
    }
}

/// Whether the latest dates of the journal hold such an event.
fn any_event(journal: &Journal, wanted: impl Fn(&Event) -> bool) -> Result<bool> {
    let is_wanted = |entry: &Entry| matches!(entry, Entry::Event(event) if wanted(event));
    for &date in journal.dates()?.iter().rev().take(DATES_READ) {
        if journal.entries_on(date)?.iter().any(is_wanted) {
            return Ok(true);
        }
    }
    Ok(false)
}
