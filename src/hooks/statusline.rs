use std::path::Path;
use std::time::Duration;

use super::Context;
use super::speech::{self, Workplace};
use crate::claude::{Cursor, Payload, Window, transcript_key};
use crate::frame::Surface;
use crate::store::Look;
use crate::world::Deadline;

const READING_TIME: Duration = Duration::from_millis(150);

pub fn run(context: &Context) -> String {
    let payload = Payload::from_stdin(context.world);
    let surface = Surface::StatusLine { has_payload: payload.is_some() };
    let payload = payload.unwrap_or_default();
    let (cursor, look) = match &payload.transcript {
        Some(transcript) => catch_up(context, transcript),
        None => (Cursor::default(), context.store.look()),
    };
    note_for_the_aviary(context, &payload);
    let place = Workplace { surface, folder: payload.folder.as_deref(), habits: cursor.habits() };
    speech::draw(context, &look.fold.reading(context.world.now), &place)
}

/// Appends first and moves the cursor second, so a refresh killed between the two loses nothing.
fn catch_up(Context { world, store, .. }: &Context, transcript: &Path) -> (Cursor, Look) {
    let key = transcript_key(transcript);
    let mut cursor = store.cursor(key);
    let deadline = Deadline::after(world.patience(READING_TIME));
    let Some(events) = cursor.advance(transcript, &world.zone, world.now.unix, Some(deadline))
    else {
        return (cursor, store.look());
    };
    let look = store.report_unless_known(events);
    if look.unwritten.is_none() {
        store.save_cursor(key, &cursor);
    }
    (cursor, look)
}

fn note_for_the_aviary(Context { world, store, .. }: &Context, payload: &Payload) {
    let pid = world.variable("CLAUDE_PID").and_then(|it| it.to_str()?.parse().ok());
    if let Some((pid, transcript)) = pid.zip(payload.transcript.clone()) {
        let (folder, model) = (payload.folder.clone(), payload.model.clone());
        store.note_window(pid, &Window { transcript, folder, model });
    }
}
