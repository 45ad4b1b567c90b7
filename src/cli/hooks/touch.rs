//! `canary touch`: records that the person is at work, for an editor to call.

use super::Context;
use crate::hours::{Event, Kind};
use crate::watcher;

pub fn run(Context { world, settings, journal }: &Context) {
    // There is nobody to tell of a failure.
    let _ = journal.record(vec![Event::new(world.now, Kind::Touch)]);
    watcher::autostart::without_prompt(world, settings, journal, true);
}
