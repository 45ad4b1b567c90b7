use std::path::Path;
use std::time::Duration;

use super::speech::{self, Workplace};
use super::{Context, here};
use crate::fatigue::Event;
use crate::frame::Surface;
use crate::os::Deadline;
use crate::sources::agents::{Agent, Cursor, Payload, Window, transcript_key};
use crate::store::{Look, SessionFile};
use crate::watcher;

const READING_TIME: Duration = Duration::from_millis(150);

pub fn run(context: &Context) -> String {
    let Context { world, settings, store } = context;
    let sent = Payload::from_stdin(world);
    let here = Vec::from_iter(here::ask_the_desktop(context));
    let (cursor, look) = match &sent {
        Some((agent, payload @ Payload { transcript: Some(transcript), .. })) => {
            note_for_the_aviary(context, *agent, payload, transcript);
            catch_up(context, *agent, transcript, here)
        }
        _ => (Cursor::default(), store.report_unless_known(here)),
    };
    let reading = look.fold.reading(world.now);
    watcher::summon(world, settings, store, reading.present_since.is_some());
    let surface = Surface::StatusLine { has_payload: sent.is_some() };
    let folder = sent.as_ref().and_then(|(_, payload)| payload.folder.as_deref());
    speech::draw(context, &reading, &Workplace { surface, folder, habits: cursor.habits() })
}

/// Appends first and moves the cursor second, so a refresh killed between the two loses nothing.
fn catch_up(
    context: &Context,
    agent: &dyn Agent,
    transcript: &Path,
    here: Vec<Event>,
) -> (Cursor, Look) {
    let Context { world, store, .. } = context;
    let file = SessionFile::Cursor(transcript_key(transcript));
    let mut cursor: Cursor = store.session_file(file).unwrap_or_default();
    let deadline = Some(Deadline::after(world.patience(READING_TIME)));
    let Some(events) = cursor.advance(agent, transcript, &world.zone, world.now.unix, deadline)
    else {
        return (cursor, store.report_unless_known(here));
    };
    let look = store.report_unless_known([here, events].concat());
    if look.unwritten.is_none() {
        store.save_session_file(file, &cursor);
    }
    (cursor, look)
}

/// Writes only on a change, which is once or twice in a session.
fn note_for_the_aviary(context: &Context, agent: &dyn Agent, payload: &Payload, transcript: &Path) {
    let Some(file) = payload.pid.map(SessionFile::Window) else { return };
    let (folder, model) = (payload.folder.clone(), payload.model.clone());
    let window =
        Window { agent: agent.name().into(), transcript: transcript.into(), folder, model };
    if context.store.session_file(file).as_ref() != Some(&window) {
        context.store.save_session_file(file, &window);
    }
}
