use std::ffi::{OsStr, OsString};

use super::Context;
use crate::fatigue::{Event, Kind, Length};

pub fn run(Context { world, store, .. }: &Context, words: &[OsString]) {
    let text = words.join(OsStr::new(" "));
    let text = text.to_string_lossy();
    // A bare Enter is no command.
    if !text.trim().is_empty() {
        let kind = Kind::Command { length: Length::of(text.chars().count()), stay: None };
        store.report(vec![Event { at: world.now, kind }]);
    }
}
