use std::path::Path;

use super::Context;
use super::speech::{self, Scene};
use crate::claude::{Cursor, Payload, Window, transcript_key};
use crate::frame::Surface;
use crate::store::Outcome;

pub fn run(context: &Context) -> String {
    let payload = Payload::from_stdin();
    let surface = Surface::StatusLine { has_payload: payload.is_some() };
    let payload = payload.unwrap_or_default();
    let (cursor, outcome) = match &payload.transcript {
        Some(transcript) => catch_up(context, transcript),
        None => (Cursor::default(), context.store.look()),
    };
    note_for_the_aviary(context, &payload);
    let scene = Scene { surface, folder: payload.folder.as_deref(), habits: cursor.habits() };
    speech::draw(context, &outcome.fold.reading(context.world.now), &scene)
}

/// Appends first and moves the cursor second, so a refresh killed between the two loses nothing.
fn catch_up(Context { world, store, .. }: &Context, transcript: &Path) -> (Cursor, Outcome) {
    let key = transcript_key(transcript);
    let mut cursor: Cursor = store.cursor(key).unwrap_or_default();
    let Some(events) = cursor.advance(transcript, &world.zone, world.now.unix) else {
        return (cursor, store.look());
    };
    let outcome = store.report_unless_known(events);
    if outcome.unwritten.is_none() {
        store.save_cursor(key, &cursor);
    }
    (cursor, outcome)
}

fn note_for_the_aviary(Context { world, store, .. }: &Context, payload: &Payload) -> Option<()> {
    let pid = world.variable("CLAUDE_PID")?.to_str()?.parse().ok()?;
    let (transcript, folder, model) =
        (payload.transcript.clone()?, payload.folder.clone(), payload.model.clone());
    store.note_window(pid, &Window { transcript, folder, model })
}
