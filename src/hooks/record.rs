use std::ffi::{OsStr, OsString};

use crate::fatigue::{Event, Kind, Length};
use crate::store::Store;
use crate::world::World;

pub fn run(world: &World, store: &Store, words: &[OsString]) {
    let text = words.join(OsStr::new(" "));
    let text = text.to_string_lossy();
    // A bare Enter is no command.
    if !text.trim().is_empty() {
        let kind = Kind::Command { length: Length::of(text.chars().count()), stay: None };
        store.report(vec![Event { at: world.now, kind }]);
    }
}
