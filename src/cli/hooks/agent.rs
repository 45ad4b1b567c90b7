//! What an agent's hook and its status line share: taking in a payload.

use std::time::Duration;

use super::Context;
use crate::fatigue::{Act, Event, Kind};
use crate::os::Deadline;
use crate::sources::agents::{self, Agent, Cursor, Feed, Payload, Sent};
use crate::store::{Look, SessionFile};
use crate::watcher;

/// An agent waits for its hooks, so a long transcript is read a little at a time.
const READING_TIME: Duration = Duration::from_millis(20);

/// `canary hook AGENT`. It prints nothing, since that could reach a model.
pub fn run(context: &Context, name: &str) {
    let Context { world, settings, store } = context;
    let sent = agents::named(name).and_then(|agent| Sent::from_stdin(world, Some(agent)));
    let Some(Sent { agent, payload }) = sent else { return };
    let Some(payload) = payload else {
        return store.save_session_file(SessionFile::Misread(agent.name()), &world.now.unix);
    };
    if let (_, Some(look)) = take_in(context, agent, payload, READING_TIME, true) {
        let is_anybody_there = look.fold.reading(world.now).present_since.is_some();
        watcher::summon(world, settings, store, is_anybody_there);
    }
}

/// Appends first and moves the cursor second, so a call killed between the two loses nothing.
/// There is a look only if there were events.
pub fn take_in(
    context: &Context,
    agent: &dyn Agent,
    payload: Payload,
    patience: Duration,
    is_unshown: bool,
) -> (Cursor, Option<Look>) {
    let Context { world, store, .. } = context;
    let Some(mut feed) = Feed::of(agent, payload, &world.zone, world.now.unix) else {
        return Default::default();
    };
    feed.deadline = Some(Deadline::after(world.patience(patience)));
    note_for_the_aviary(context, &feed, is_unshown);
    let key = feed.window().key();
    let (file, disabled) = (SessionFile::Cursor(key), store.note_enabled(Some(key)));
    let mut cursor: Cursor = store.session_file(file).unwrap_or_default();
    let Some(mut events) = cursor.advance(feed) else { return (cursor, None) };
    let first_seen = cursor.began.unwrap_or(world.now.unix);
    events.retain(|event| !disabled.cover(event.at.unix, key, first_seen));

    let is_a_turn = |event: &Event| matches!(event.kind, Kind::Session { act: Act::Turn, .. });
    if events.iter().any(is_a_turn) {
        store.delete_session_file(SessionFile::Misread(agent.name()));
    }
    let look = (!events.is_empty()).then(|| store.report_unless_known(events));
    if look.as_ref().is_none_or(|it| it.unwritten.is_none()) {
        cursor.is_unshown = is_unshown;
        store.save_session_file(file, &cursor);
    }
    (cursor, look)
}

/// A status line shows which session its process has open. That changes once or twice in its life.
fn note_for_the_aviary(Context { store, .. }: &Context, feed: &Feed, is_unshown: bool) {
    let window = feed.window();
    if let (Some(pid), Some(_), false) = (window.pid, &window.transcript, is_unshown)
        && store.session_file(SessionFile::Window(pid)).as_ref() != Some(window)
    {
        store.save_session_file(SessionFile::Window(pid), window);
    }
}
