use std::time::Duration;

use super::Context;
use crate::fatigue::Event;
use crate::os::Clocks;
use crate::settings::Presence;
use crate::sources::presence::{Desktop, key_of, new_input, offers};
use crate::store::SessionFile;

const ASK_EVERY_MILLISECONDS: i64 = 60_000;
const PATIENCE: Duration = Duration::from_millis(150);

pub fn run(Context { world, store, .. }: &Context) {
    let _ = store.record(vec![Event::here(world.now.unix, &world.zone)]);
}

/// A status line's part. However many windows are open, one of them asks, once a minute.
pub fn ask_the_desktop(Context { world, settings, store }: &Context) -> Option<Event> {
    if settings.presence == Some(Presence::Off) || world.clock_is_fake {
        return None;
    }
    let mut offers = offers(world);
    offers.retain(|offer| !offer.needs_the_watcher);
    if offers.is_empty() {
        return None;
    }
    let (file, now) = (SessionFile::Asked(key_of(&offers)), Clocks::now());
    let before: Option<Clocks> = store.session_file(file);
    let is_due =
        before.is_none_or(|it| !(0..ASK_EVERY_MILLISECONDS).contains(&(now.wall - it.wall)));
    if !is_due || !store.claim(file, before, &now) {
        return None;
    }
    let idle = Desktop::among(offers).ask(PATIENCE).ok()?.idle;
    new_input(idle, before, now).map(|input| Event::here(input.min(world.now.unix), &world.zone))
}
