//! Whether the shell hook and each agent have ever reported anything to canary.

use anyhow::Result;

use super::{Outcome, finding, passed};
use crate::fatigue::{AgentEventKind, Entry, Kind};
use crate::sources::agents::{Agent, SessionState};
use crate::store::{SessionFile, Store};

const DATES_READ: usize = 14;

pub fn shell_reports(store: &Store, is_wired: bool) -> Outcome {
    let has_reported = || any_event(store, |kind| matches!(kind, Kind::Command { .. }));
    reports("the shell hook", is_wired, has_reported, "open a new shell and run any command")
}

pub fn agent_reports(store: &Store, agent: &dyn Agent, is_wired: bool) -> Outcome {
    let name = agent.name();
    let title = agent.title();
    if is_wired && store.written_at(SessionFile::UnknownPayload(name)).is_some() {
        return finding(
            format!("{title} has sent events that canary cannot read"),
            changed_format(title),
        );
    }
    let is_its_turn = |kind| matches!(kind, Kind::Session { act: AgentEventKind::Turn, agent, .. } if agent.as_str() == name);
    let is_its_session = |(_, state): (_, SessionState)| {
        state.window.agent == name && state.activity.asked_at.is_some() && state.is_attended()
    };
    let has_reported = || Ok(store.cursors().any(is_its_session) || any_event(store, is_its_turn)?);
    let step = agent.last_step().map(|step| format!("{step}; then ")).unwrap_or_default();
    let remedy = format!("{step}send a prompt in {title}. If you have, {}", changed_format(title));
    reports(title, is_wired, has_reported, &remedy)
}

pub fn changed_format(title: &str) -> String {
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

/// Whether the latest dates of the journal hold such an event.
fn any_event(store: &Store, wanted: impl Fn(Kind) -> bool) -> Result<bool> {
    let is_wanted = |entry: &Entry| matches!(entry, Entry::Event(event) if wanted(event.kind));
    for &date in store.dates()?.iter().rev().take(DATES_READ) {
        if store.entries_on(date)?.iter().any(is_wanted) {
            return Ok(true);
        }
    }
    Ok(false)
}
