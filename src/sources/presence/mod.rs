//! When the person last gave input. No source here is ever told what it was, or where it went.

mod dating;
mod desktop;
mod gnome;
mod macos;
mod terminals;
mod wayland;
mod x11;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use anyhow::Result;

pub use self::dating::new_input;
pub use self::desktop::{Answer, Desktop};
pub use self::terminals::Terminals;
use crate::hash::hash;
use crate::os::World;

/// A connection to something that knows the idle time. It may block: `Desktop` keeps the deadline.
trait IdleSource {
    fn idle(&mut self) -> Result<Duration>;
}

/// A source that the environment points to. It may not be there.
pub struct Offer {
    pub name: &'static str,
    /// It has to be listened to for a while, which only the watcher can do.
    pub needs_the_watcher: bool,
    /// The environment has it only on a desktop.
    pub shows_a_desktop: bool,
    address: OsString,
    connect: fn(&OsStr) -> Result<Box<dyn IdleSource>>,
}

/// In the order in which to try them.
pub fn offers(world: &World) -> Vec<Offer> {
    [x11::offer, gnome::offer, wayland::offer, macos::offer]
        .iter()
        .filter_map(|offer| offer(world))
        .collect()
}

/// Tells one desktop from another.
pub fn key_of(offers: &[Offer]) -> u64 {
    hash(&offers.iter().map(|offer| offer.address.as_bytes()).collect::<Vec<_>>())
}
