//! `canary record`: records one command, of which only the length is kept.

use std::ffi::{OsStr, OsString};

use super::Context;
use crate::hash::shortened;
use crate::hours::{Event, Kind, Length};
use crate::watcher;

pub fn run(Context { world, settings, journal }: &Context, words: &[OsString]) {
    let text = words.join(OsStr::new(" "));
    let text = text.to_string_lossy();
    // A bare Enter is no command.
    if !text.trim().is_empty() {
        let id = shortened(world.unique_number());
        let length = Length::of(text.chars().count());
        let command = Kind::Command { id, length, interactive: None };
        journal.note_whether_remote();
        let _ = journal.record(vec![Event::new(world.now, command)]);
        watcher::autostart::without_prompt(world, settings, journal, true);
    }
}
