//! What an agent's hook and its status line share: taking in a payload.

use std::time::Duration;

use super::Context;
use crate::fatigue::{AgentEventKind, Event, Kind};
use crate::os::Deadline;
use crate::sources::agents::{self, Agent, HookCall, Payload, PayloadBody, SessionState};
use crate::store::SessionFile;
use crate::watcher;

/// An agent waits for its hooks, so a long transcript is read a little at a time.
const READING_TIME: Duration = Duration::from_millis(20);

/// `canary hook AGENT`. It prints nothing, since that could reach a model.
pub fn run(context: &Context, name: &str) {
    let Context { world, settings, store } = context;
    let sent = agents::named(name).and_then(|agent| PayloadBody::from_stdin(world, Some(agent)));
    let Some(PayloadBody { agent, payload }) = sent else { return };
    let Some(payload) = payload else {
        return store.save_session_file(SessionFile::UnknownPayload(agent.name()), &world.now.unix);
    };
    if let Intake { has_events: true, has_a_human_event, .. } =
        take_in(context, agent, payload, READING_TIME, true)
    {
        watcher::autostart::in_an_agent(world, settings, store, has_a_human_event);
    }
}

#[derive(Default)]
pub struct Intake {
    pub cursor: SessionState,
    /// The events that the journal could not take.
    pub unstored: Vec<Event>,
    has_events: bool,
    has_a_human_event: bool,
}

/// Appends first and moves the cursor second, so a call killed between the two loses nothing.
pub fn take_in(
    context: &Context,
    agent: &dyn Agent,
    payload: Payload,
    timeout: Duration,
    is_unshown: bool,
) -> Intake {
    let Context { world, store, .. } = context;
    let Some(mut feed) = HookCall::of(agent, payload, &world.zone, world.now.unix) else {
        return Default::default();
    };
    feed.deadline = Some(Deadline::after(world.timeout(timeout)));
    note_for_the_aviary(context, &feed, is_unshown);
    let key = feed.window().key();
    let (file, disabled) = (SessionFile::SessionState(key), store.note_enabled(Some(key)));
    let mut cursor: SessionState = store.session_file(file).unwrap_or_default();
    let Some(mut events) = cursor.advance(feed) else {
        return Intake { cursor, ..Intake::default() };
    };
    let first_seen = cursor.began.unwrap_or(world.now.unix);
    events.retain(|event| !disabled.cover(event.at.unix, key, first_seen));

    let is_a_turn =
        |event: &Event| matches!(event.kind, Kind::Session { act: AgentEventKind::Turn, .. });
    if events.iter().any(is_a_turn) {
        store.delete_session_file(SessionFile::UnknownPayload(agent.name()));
    }
    let (has_events, has_a_human_event) =
        (!events.is_empty(), events.iter().any(|it| it.kind.is_human()));
    if store.record(events.clone()).is_ok() {
        events.clear();
        cursor.is_unshown = is_unshown;
        store.save_session_file(file, &cursor);
    }
    Intake { cursor, unstored: events, has_events, has_a_human_event }
}

/// A status line shows which session its process has open. That changes once or twice in its life.
fn note_for_the_aviary(Context { store, .. }: &Context, feed: &HookCall, is_unshown: bool) {
    let window = feed.window();
    if let (Some(pid), Some(_), false) = (window.pid, &window.transcript, is_unshown)
        && store.session_file(SessionFile::Window(pid)).as_ref() != Some(window)
    {
        store.save_session_file(SessionFile::Window(pid), window);
    }
}
