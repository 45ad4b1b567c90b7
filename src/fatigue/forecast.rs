//! What the model says will happen if nothing does.

use super::{Band, Fold, Reading};
use crate::time::{DAY, MINUTE, Seconds, Stamp, UnixTime, Zone};

/// By then any day has ended, and has left the fortnight that the debt goes by.
const HORIZON: Seconds = 17 * DAY;
/// Every zone's hours turn on a quarter of an hour.
const QUARTER: Seconds = 15 * MINUTE;

impl Fold {
    /// The next band down from this reading's, and when rest alone will reach it.
    pub fn next_lower_band(&self, reading: &Reading, zone: &Zone) -> Option<(Band, Stamp)> {
        if reading.band == Band::Fresh {
            return None;
        }
        let at = zone.stamp(self.first_time(reading.at.unix, zone, |it| it < reading.band)?);
        Some((self.reading(at).band, at))
    }

    /// The first second after `now` at which the band is one that is `wanted`.
    pub fn first_time(
        &self,
        now: UnixTime,
        zone: &Zone,
        wanted: impl Fn(Band) -> bool,
    ) -> Option<UnixTime> {
        // The score can rise only when the hour or the day turns, and otherwise only falls. So a
        // look on each side of every turn misses nothing, and between two looks bisection works.
        // Once the date has turned there is only debt, which then never rises.
        let ends = self.latest_day(now).map_or([now; 3], |load| load.day.possible_ends());
        let quarters = now / QUARTER + 1..=(ends[2] + DAY).max(now) / QUARTER;
        let mut turns: Vec<UnixTime> = quarters.map(|quarter| quarter * QUARTER).collect();
        turns.extend(ends);
        turns.push(now + HORIZON);
        turns.sort_unstable();
        let looks = turns.into_iter().flat_map(|turn| [turn - 1, turn]);
        let looks: Vec<UnixTime> = looks.filter(|&time| time > now).collect();

        let holds = |time: UnixTime| wanted(self.reading(zone.stamp(time)).band);
        let first = looks.iter().position(|&time| holds(time))?;
        let mut before = looks[..first].iter().copied().max().unwrap_or(now);
        let mut after = looks[first];
        while after - before > 1 {
            let middle = before.midpoint(after);
            if holds(middle) {
                after = middle;
            } else {
                before = middle;
            }
        }
        Some(after)
    }
}
