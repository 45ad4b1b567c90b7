//! Learns when the person's night is from the hours in which they are active.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::time::Day;

const ACTIVE_HOUR_WEIGHT: u32 = 16;
/// A counter loses this fraction of itself each day.
const DECAY_DIVISOR: u32 = 16;
const MAX_DAYS_DECAYED_AT_ONCE: i64 = 7;
const MINUTES_A_DAY: i32 = 24 * 60;
/// 14:30, the centre of someone awake from 07:00 to 23:00.
const USUAL_CENTRE_MINUTE: i32 = 14 * 60 + 30;

/// A set of local hours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClockHours(u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyClock {
    pub counters: [u32; 24],
    pub decayed_on: Option<Day>,
}

/// The counters' circular mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rhythm {
    pub total: u64,
    pub centre_minute: i32,
    /// The resultant length: 0 for activity around the clock, 1 for a single hour.
    pub r: f64,
}

/// Why a rhythm gives no offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoOffsetReason {
    LittleEvidence,
    Scattered,
    Narrow,
}

impl ClockHours {
    pub fn insert(&mut self, hour: usize) {
        self.0 |= 1 << hour;
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    fn contains(self, hour: usize) -> bool {
        self.0 & (1 << hour) != 0
    }
}

impl BodyClock {
    pub fn learn(&mut self, day: Day, active: ClockHours) {
        let elapsed = self.decayed_on.map_or(0, |then| day.days_since(then));
        for _ in 0..elapsed.min(MAX_DAYS_DECAYED_AT_ONCE) {
            for counter in &mut self.counters {
                *counter -= counter.div_ceil(DECAY_DIVISOR);
            }
        }
        for (hour, counter) in self.counters.iter_mut().enumerate() {
            if active.contains(hour) {
                *counter = counter.saturating_add(ACTIVE_HOUR_WEIGHT);
            }
        }
        self.decayed_on = Some(day);
    }

    pub fn rhythm(&self) -> Rhythm {
        let mut x = 0.0;
        let mut y = 0.0;
        let mut total = 0;
        for (hour, &counter) in self.counters.iter().enumerate() {
            let (sin, cos) = libm::sincos(hour as f64 * TAU / 24.0);
            x += cos * f64::from(counter);
            y += sin * f64::from(counter);
            total += u64::from(counter);
        }
        let centre = libm::round(libm::atan2(y, x) / TAU * f64::from(MINUTES_A_DAY));
        Rhythm {
            total,
            centre_minute: (centre as i32).rem_euclid(MINUTES_A_DAY),
            r: libm::hypot(x, y) / total.max(1) as f64,
        }
    }
}

impl Rhythm {
    pub const MIN_TOTAL: u64 = 640;
    pub const MIN_R: f64 = 0.15;
    pub const MAX_R: f64 = 0.9;

    /// Gives the whole hours by which this person runs late, from -11 to 12.
    ///
    /// Fails if the hours are too few, too scattered or too narrow to show a night.
    pub fn offset(&self) -> Result<i32, NoOffsetReason> {
        if self.total < Self::MIN_TOTAL {
            return Err(NoOffsetReason::LittleEvidence);
        }
        if self.r < Self::MIN_R {
            return Err(NoOffsetReason::Scattered);
        }
        if self.r > Self::MAX_R {
            return Err(NoOffsetReason::Narrow);
        }
        let minutes = self.centre_minute - USUAL_CENTRE_MINUTE;
        let hours_with_ties_toward_zero = (minutes + 29 * minutes.signum()) / 60;
        Ok((hours_with_ties_toward_zero + 11).rem_euclid(24) - 11)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offset_centred_on(hour: i32, minute: i32) -> i32 {
        Rhythm { total: 640, centre_minute: hour * 60 + minute, r: 0.5 }.offset().unwrap()
    }

    fn active(hours: impl IntoIterator<Item = usize>, counter: u32) -> BodyClock {
        let mut clock = BodyClock::default();
        hours.into_iter().for_each(|hour| clock.counters[hour % 24] = counter);
        clock
    }

    #[test]
    fn a_clock_centred_on_19_46_runs_five_hours_late() {
        assert_eq!(offset_centred_on(19, 46), 5);
    }

    #[test]
    fn ties_round_toward_zero_and_the_offset_folds_into_half_a_day() {
        let centres = [(15, 0), (15, 1), (14, 0), (13, 59), (2, 30), (3, 30), (0, 30)];
        assert_eq!(centres.map(|(h, m)| offset_centred_on(h, m)), [0, 1, 0, -1, 12, -11, 10]);
    }

    #[test]
    fn the_centre_wraps_around_midnight() {
        assert_eq!(active(20..28, 100).rhythm().centre_minute, 23 * 60 + 30);
    }

    #[test]
    fn weak_evidence_gives_no_offset() {
        assert_eq!(active(16..24, 80).rhythm().offset(), Ok(5));
        assert_eq!(active(16..24, 79).rhythm().offset(), Err(NoOffsetReason::LittleEvidence));
        assert_eq!(active(0..23, 200).rhythm().offset(), Err(NoOffsetReason::Scattered));
        assert_eq!(active(20..23, 256).rhythm().offset(), Err(NoOffsetReason::Narrow));
    }

    #[test]
    fn at_most_seven_days_decay_at_a_time() {
        let mut clock = BodyClock { decayed_on: Some(Day(0)), ..active([9], 256) };
        clock.learn(Day(1), ClockHours(1 << 10));
        assert_eq!(clock.counters[9..11], [240, 16]);
        clock.learn(Day(500), ClockHours::default());
        assert_eq!(clock.counters[9..11], [150, 9]);
    }

    #[test]
    fn the_limits_of_r_are_themselves_good_enough() {
        let offset = |r| Rhythm { total: 640, centre_minute: USUAL_CENTRE_MINUTE, r }.offset();
        assert_eq!([Rhythm::MIN_R, Rhythm::MAX_R].map(offset), [Ok(0), Ok(0)]);
    }
}
