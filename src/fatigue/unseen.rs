//! Work that the person says the bird could not see.

use super::{Event, Fold, Kind};
use crate::time::{MINUTE, Seconds, Stamp, Zone};

pub struct Unseen {
    pub touches: Vec<Event>,
    /// The span began before today could have.
    pub is_cut_short: bool,
}

impl Fold {
    /// A touch at each whole minute of the span that ends now, less those that would erase the
    /// night before today. The fold stands at its last closing, and `events` came after.
    pub fn unseen_work(
        mut self,
        events: &[Event],
        span: Seconds,
        now: Stamp,
        zone: &Zone,
    ) -> Unseen {
        let closed = self.present.day.clone();
        self.advance(events);
        let ended = self.present.day.filter(|day| day.has_ended_by(now));
        let earlier = ended.or(self.closings.pop().and_then(|it| it.present.day)).or(closed);

        let minutes = ((now.unix - span).max(0) + MINUTE - 1) / MINUTE..=now.unix / MINUTE;
        let (today, night): (Vec<_>, Vec<_>) = minutes
            .map(|minute| Event { at: zone.stamp(minute * MINUTE), kind: Kind::Touch })
            .partition(|touch| earlier.as_ref().is_none_or(|day| day.is_slept_off_by(touch.at)));
        Unseen { touches: today, is_cut_short: !night.is_empty() }
    }
}
