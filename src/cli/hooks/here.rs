//! `canary here`: records that the person is at the screen or in a call, for a source of their own.

use super::Context;
use crate::hours::{Event, Kind};
use crate::watcher;

pub fn run(Context { world, settings, journal }: &Context, is_call: bool) {
    let kind = if is_call { Kind::Call } else { Kind::Here };
    let _ = journal.record(vec![Event::in_minute_of(world.now.unix, kind, &world.zone)]);
    watcher::autostart::without_prompt(world, settings, journal, true);
}
