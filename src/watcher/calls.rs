//! The microphone, as events.

use super::files::MINUTES_RECORDED;
use crate::hours::{Event, Kind};
use crate::journal::Journal;
use crate::os::World;
use crate::os::machine_key;
use crate::time::MINUTE;
use crate::watcher::microphone;

/// A recording that lasts longer is an always-on listener's.
const LONGEST_CALL_MINUTES: u32 = 3 * 60;

#[derive(Default)]
pub struct CallPoller {
    minute_asked: i64,
}

impl CallPoller {
    /// Asks once a minute.
    pub fn event(&mut self, world: &World, journal: &Journal) -> Option<Event> {
        let minute = world.now.unix / MINUTE;
        if std::mem::replace(&mut self.minute_asked, minute) == minute {
            return None;
        }
        if !microphone::is_in_use(world).ok()? {
            MINUTES_RECORDED.with_key(journal.state, machine_key()).delete();
            return None;
        }
        // The count is stored, or a listener would be a call again for each morning's watcher.
        let minutes: u32 =
            MINUTES_RECORDED.with_key(journal.state, machine_key()).read().unwrap_or(0);
        (minutes < LONGEST_CALL_MINUTES).then(|| {
            MINUTES_RECORDED.with_key(journal.state, machine_key()).try_save(&(minutes + 1));
            Event::in_the_minute_of(world.now.unix, Kind::Call, &world.zone)
        })
    }
}
