//! The zone that a past time was lived in, which after a journey is not the machine's.

use std::borrow::Cow;

use crate::time::{DAY, Day, Seconds, Stamp, UnixTime, Zone};

/// A sign of work shows where the person was for this long on either side of it.
const LONGEST_DISTANCE: Seconds = DAY;

pub struct LivedZone<'a> {
    machine: &'a Zone,
    /// Times at which the person's zone is known, in order.
    known: Vec<Stamp>,
}

impl<'a> LivedZone<'a> {
    pub fn new(machine: &'a Zone, mut known: Vec<Stamp>) -> Self {
        known.sort_unstable();
        Self { machine, known }
    }

    /// Places an instant in the zone of the nearest known time, or else in the machine's.
    pub fn stamp(&self, time: UnixTime) -> Stamp {
        self.zone_around(time).stamp(time)
    }

    /// Finds when the person's clock showed this time of day, on that date.
    pub fn time_on(&self, date: Day, time_of_day: Seconds) -> Stamp {
        let nearest = self
            .known
            .iter()
            .min_by_key(|known| (known.wall_clock() - date.start() - time_of_day).abs());
        let utc_offset = nearest.map_or(0, |known| known.utc_offset);
        let roughly = date.start() + time_of_day - Seconds::from(utc_offset);
        self.zone_around(roughly).time_on(date, time_of_day)
    }

    fn zone_around(&self, time: UnixTime) -> Cow<'_, Zone> {
        let next = self.known.partition_point(|known| known.unix < time);
        let neighbours = self.known[next.saturating_sub(1)..].iter().take(2);
        match neighbours.min_by_key(|known| (known.unix - time).abs()) {
            Some(&known) if self.is_abroad(known, time) => {
                Cow::Owned(Zone::fixed(known.utc_offset))
            }
            // Only the machine's zone knows when the clocks changed, so it serves where it can.
            _ => Cow::Borrowed(self.machine),
        }
    }

    fn is_abroad(&self, known: Stamp, time: UnixTime) -> bool {
        (known.unix - time).abs() <= LONGEST_DISTANCE && self.machine.stamp(known.unix) != known
    }
}
