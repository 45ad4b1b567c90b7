//! `canary here`, and the status line's own check of whether the person is at the screen.

use std::time::Duration;

use super::Context;
use crate::hours::{Event, Kind};
use crate::os::Clocks;
use crate::settings::Presence;
use crate::watcher::files::DESKTOPS_ASKED;
use crate::watcher::lock;
use crate::watcher::presence::{Connection, Desktop, new_input};

const ASK_EVERY_MILLISECONDS: i64 = 60_000;
const TIMEOUT: Duration = Duration::from_millis(150);

pub fn run(Context { world, journal, .. }: &Context, is_call: bool) {
    let kind = if is_call { Kind::Call } else { Kind::Here };
    let _ = journal.record(vec![Event::in_minute_of(world.now.unix, kind, &world.zone)]);
}

/// Asks the desktop for recent input. However many status lines run, one asks, once a minute.
pub fn ask_desktop(Context { world, settings, journal }: &Context) -> Option<Event> {
    if settings.presence == Some(Presence::Off) || world.clock_is_fake {
        return None;
    }
    // A running watcher is left to it, because it can tell real input from a wake-up or a script.
    if settings.presence == Some(Presence::Watch) && lock::is_watched(journal.state) {
        return None;
    }
    let mut desktop = Desktop::of(world);
    desktop.backends.retain(|backend| !backend.needs_watcher());
    if desktop.backends.is_empty() {
        return None;
    }
    let file = DESKTOPS_ASKED.with_key(journal.state, desktop.key());
    let now = Clocks::now();
    let before = file.read();
    let is_due =
        before.is_none_or(|then| !(0..ASK_EVERY_MILLISECONDS).contains(&(now.wall - then.wall)));
    if !is_due || !file.claim(before, &now) {
        return None;
    }
    let idle = Connection::to(desktop.backends, TIMEOUT).ask().ok()?.idle;
    let input = new_input(idle, before, now)?.min(world.now.unix);
    Some(Event::in_minute_of(input, Kind::Here, &world.zone))
}
