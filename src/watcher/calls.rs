//! The microphone, as events.

use crate::hours::{Event, Kind};
use crate::os::World;
use crate::sources::microphone;
use crate::store::{SessionFile, Store};
use crate::time::MINUTE;

/// A recording that lasts longer is an always-on listener's.
const LONGEST_CALL_MINUTES: u32 = 3 * 60;

#[derive(Default)]
pub struct CallPoller {
    minute_asked: i64,
}

impl CallPoller {
    /// Asks once a minute.
    pub fn event(&mut self, world: &World, store: &Store) -> Option<Event> {
        let minute = world.now.unix / MINUTE;
        if std::mem::replace(&mut self.minute_asked, minute) == minute {
            return None;
        }
        if !microphone::is_in_use(world).ok()? {
            store.delete_session_file(SessionFile::Recording);
            return None;
        }
        // The count is stored, or a listener would be a call again for each morning's watcher.
        let minutes: u32 = store.session_file(SessionFile::Recording).unwrap_or(0);
        (minutes < LONGEST_CALL_MINUTES).then(|| {
            store.save_session_file(SessionFile::Recording, &(minutes + 1));
            Event::in_the_minute_of(world.now.unix, Kind::Call, &world.zone)
        })
    }
}
