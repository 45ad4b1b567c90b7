//! Finds remote work whose zone is unknown, because no work in person came in the week before it.

use super::{Event, Kind, ZONE_LASTS};
use crate::time::UnixTime;

/// Goes through the events of one date after another.
#[derive(Default)]
pub struct UnplacedWork {
    last_local: Option<UnixTime>,
}

impl UnplacedWork {
    /// Takes the events of the next date, and gives the first of them that is such work.
    pub fn first_among(&mut self, mut events: Vec<Event>) -> Option<Event> {
        Event::sort_and_drop_copies(&mut events);
        events.retain(|event| event.kind.is_human() && event.kind != Kind::Here);
        let mut first = None;
        for event in events {
            if !event.is_remote() {
                self.last_local = Some(event.at.unix);
            } else if self.last_local.is_none_or(|time| event.at.unix - time > ZONE_LASTS) {
                first.get_or_insert(event);
            }
        }
        first
    }
}
