//! What the model says will happen if nothing does.

use super::{Band, Fold, Reading};
use crate::time::{DAY, MINUTE, Seconds, Stamp, UnixTime, Zone};

/// By then any day has ended, and has left the fortnight that the debt goes by.
const HORIZON: Seconds = 17 * DAY;
/// Every zone's hours turn on a quarter of an hour.
const QUARTER: Seconds = 15 * MINUTE;

impl Fold {
    /// Gives the next band down from this reading's, and when rest alone will reach it.
    ///
    /// Returns `None` if there is no lower band, or rest will not reach one.
    pub fn next_lower_band(&self, reading: &Reading, zone: &Zone) -> Option<(Band, Stamp)> {
        if reading.band == Band::Fresh {
            return None;
        }
        let time = self.first_time(reading.at.unix, zone, |band| band < reading.band)?;
        let at = zone.stamp(time);
        Some((self.reading(at).band, at))
    }

    /// Finds the first second after `now` at which the band is one that is `wanted`.
    ///
    /// Returns `None` if that never happens without more work.
    pub fn first_time(
        &self,
        now: UnixTime,
        zone: &Zone,
        wanted: impl Fn(Band) -> bool,
    ) -> Option<UnixTime> {
        let looks = self.times_around_turns(now);
        let first = looks.iter().position(|&time| wanted(self.band_at(time, zone)))?;
        let mut before = looks[..first].iter().copied().max().unwrap_or(now);
        let mut after = looks[first];
        while after - before > 1 {
            let middle = before.midpoint(after);
            if wanted(self.band_at(middle, zone)) {
                after = middle;
            } else {
                before = middle;
            }
        }
        Some(after)
    }

    /// Lists the times after `now` on each side of every turn of the hour or the day.
    ///
    /// The score can rise only at such a turn, and otherwise only falls. So a look at these times
    /// misses nothing, and between two of them bisection works. Once the date has turned there is
    /// only debt, which then never rises.
    fn times_around_turns(&self, now: UnixTime) -> Vec<UnixTime> {
        let ends = self.latest_day(now).map_or([now; 3], |day_load| day_load.day.possible_ends());
        let quarters = now / QUARTER + 1..=(ends[2] + DAY).max(now) / QUARTER;
        let mut turns: Vec<UnixTime> = quarters.map(|quarter| quarter * QUARTER).collect();
        turns.extend(ends);
        turns.push(now + HORIZON);
        turns.sort_unstable();
        turns.into_iter().flat_map(|turn| [turn - 1, turn]).filter(|&time| time > now).collect()
    }

    fn band_at(&self, time: UnixTime, zone: &Zone) -> Band {
        self.reading(zone.stamp(time)).band
    }
}
