use std::path::Path;
use std::time::Duration;

use super::Context;
use super::speech::{self, Workplace};
use crate::frame::Surface;
use crate::os::Deadline;
use crate::sources::agents::{Agent, Cursor, Payload, Window, transcript_key};
use crate::store::{Look, SessionFile};

const READING_TIME: Duration = Duration::from_millis(150);

pub fn run(context: &Context) -> String {
    let sent = Payload::from_stdin(context.world);
    let (cursor, look) = match &sent {
        Some((agent, payload @ Payload { transcript: Some(transcript), .. })) => {
            note_for_the_aviary(context, *agent, payload, transcript);
            catch_up(context, *agent, transcript)
        }
        _ => (Cursor::default(), context.store.look()),
    };
    let surface = Surface::StatusLine { has_payload: sent.is_some() };
    let folder = sent.as_ref().and_then(|(_, payload)| payload.folder.as_deref());
    let place = Workplace { surface, folder, habits: cursor.habits() };
    speech::draw(context, &look.fold.reading(context.world.now), &place)
}

/// Appends first and moves the cursor second, so a refresh killed between the two loses nothing.
fn catch_up(context: &Context, agent: &dyn Agent, transcript: &Path) -> (Cursor, Look) {
    let Context { world, store, .. } = context;
    let file = SessionFile::Cursor(transcript_key(transcript));
    let mut cursor: Cursor = store.session_file(file).unwrap_or_default();
    let deadline = Some(Deadline::after(world.patience(READING_TIME)));
    let Some(events) = cursor.advance(agent, transcript, &world.zone, world.now.unix, deadline)
    else {
        return (cursor, store.look());
    };
    let look = store.report_unless_known(events);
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
