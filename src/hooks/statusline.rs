use std::path::Path;

use crate::claude::{Cursor, Payload, transcript_key};
use crate::frame::{Frame, Surface};
use crate::settings::Settings;
use crate::store::{Outcome, Store};
use crate::world::World;

pub fn run(world: &World, settings: &Settings, store: &Store) -> String {
    let payload = Payload::from_stdin();
    let surface = Surface::StatusLine { has_payload: payload.is_some() };
    let outcome = payload.and_then(|it| catch_up(world, store, &it.transcript?));
    let reading = outcome.unwrap_or_else(|| store.look()).fold.reading(world.now);
    Frame { reading: &reading, style: settings.style, surface }.draw()
}

/// Appends first and moves the cursor second, so a refresh killed between the two loses nothing.
fn catch_up(world: &World, store: &Store, transcript: &Path) -> Option<Outcome> {
    let key = transcript_key(transcript);
    let mut cursor: Cursor = store.cursor(key).unwrap_or_default();
    let outcome =
        store.report_unless_known(cursor.advance(transcript, &world.zone, world.now.unix)?);
    if outcome.unwritten.is_none() {
        store.save_cursor(key, &cursor);
    }
    Some(outcome)
}
