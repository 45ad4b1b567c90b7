//! The microphone, as events.

use super::files::MINUTES_RECORDED;
use crate::hours::{Event, Kind};
use crate::journal::Journal;
use crate::os::{World, machine_key};
use crate::time::MINUTE;
use crate::watcher::microphone;

/// A recording that lasts longer is an always-on listener's.
const LONGEST_CALL_MINUTES: u32 = 3 * 60;

#[derive(Default)]
pub struct CallPoller {
    minute_asked: i64,
}

impl CallPoller {
    /// Gives a call's event if a microphone is in use. It asks only once a minute.
    pub fn event(&mut self, world: &World, journal: &Journal) -> Option<Event> {
        let minute = world.now.unix / MINUTE;
        if minute == self.minute_asked {
            return None;
        }
        self.minute_asked = minute;
        let is_in_use = microphone::is_in_use(world).ok()?;
        // The count is stored, or a listener would be a call again for each morning's watcher.
        let file = MINUTES_RECORDED.with_key(journal.state, machine_key());
        if !is_in_use {
            file.delete();
            return None;
        }
        let minutes = file.read().unwrap_or(0);
        if minutes >= LONGEST_CALL_MINUTES {
            return None;
        }
        file.try_save(&(minutes + 1));
        Some(Event::in_minute_of(world.now.unix, Kind::Call, &world.zone))
    }
}
