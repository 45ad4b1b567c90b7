//! `canary hook AGENT`, and the step that it shares with the status line: turning an agent's
//! payload into events in the journal.

use std::time::Duration;

use super::Context;
use crate::agents::files::{OPEN_SESSIONS, SESSION_STATES, UNKNOWN_PAYLOADS};
use crate::agents::{self, Agent, HookCall, Payload, PayloadBody, SessionState};
use crate::disabled;
use crate::hours::{AgentEventKind, Event, Kind};
use crate::os::Deadline;
use crate::watcher;

/// An agent waits for its hooks, so a long transcript is read a little at a time.
const READING_TIME: Duration = Duration::from_millis(20);

/// Runs `canary hook AGENT`. It prints nothing, since that could reach a model.
pub fn run(context: &Context, name: &str) {
    let Context { world, settings, journal } = context;
    let body = agents::named(name).and_then(|agent| PayloadBody::from_stdin(world, Some(agent)));
    let Some(PayloadBody { agent, payload }) = body else { return };
    let Some(payload) = payload else {
        UNKNOWN_PAYLOADS.named(journal.state, agent.name()).try_save(&world.now.unix);
        return;
    };
    let intake = take_in(context, agent, payload, READING_TIME, Caller::Hook);
    if intake.has_events {
        watcher::autostart::without_prompt(world, settings, journal, intake.has_human_event);
    }
}

/// Which part of an agent sent a payload.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    /// A hook has nowhere to draw the bird.
    Hook,
    StatusLine,
}

/// What came of one payload.
#[derive(Default)]
pub struct Intake {
    pub session: SessionState,
    /// The events that the journal could not take.
    pub unstored: Vec<Event>,
    has_events: bool,
    has_human_event: bool,
}

/// Advances the payload's session, and stores its new events.
///
/// It appends the events before it saves the session's state, so a call that is killed between the
/// two loses nothing.
pub fn take_in(
    context: &Context,
    agent: &dyn Agent,
    payload: Payload,
    timeout: Duration,
    caller: Caller,
) -> Intake {
    let Context { world, journal, .. } = context;
    let Some(mut call) = HookCall::of(agent, payload, &world.zone, world.now.unix) else {
        return Intake::default();
    };
    call.deadline = Some(Deadline::after(world.timeout(timeout)));
    if caller == Caller::StatusLine {
        note_open_session(context, &call);
    }
    let key = call.session_info().key();
    let file = SESSION_STATES.with_key(journal.state, key);
    let disabled = disabled::note_enabled(journal.state, Some(key), world.now.unix);
    let mut session: SessionState = file.read().unwrap_or_default();
    let Some(mut events) = session.advance(call) else {
        return Intake { session, ..Intake::default() };
    };
    let first_seen = session.began.unwrap_or(world.now.unix);
    events.retain(|event| !disabled.cover(event.at.unix, key, first_seen));

    if events.iter().any(is_turn) {
        UNKNOWN_PAYLOADS.named(journal.state, agent.name()).delete();
    }
    let has_events = !events.is_empty();
    let has_human_event = events.iter().any(|event| event.kind.is_human());
    if journal.record(events.clone()).is_ok() {
        events.clear();
        session.is_unshown = caller == Caller::Hook;
        file.try_save(&session);
    }
    Intake { session, unstored: events, has_events, has_human_event }
}

fn is_turn(event: &Event) -> bool {
    matches!(event.kind, Kind::Session { act: AgentEventKind::Turn, .. })
}

/// Notes which session a status line's process has open. That seldom changes, so this seldom writes.
fn note_open_session(Context { journal, .. }: &Context, call: &HookCall) {
    let info = call.session_info();
    let Some(pid) = info.pid else { return };
    let file = OPEN_SESSIONS.named(journal.state, &pid.to_string());
    if info.transcript.is_some() && file.read().as_ref() != Some(info) {
        file.try_save(info);
    }
}
