//! The hours that the rows of days span. They are chosen so that each day fits whole on its own row.

use std::ops::Range;

use super::Row;
use crate::fatigue::{Band, SLOT};
use crate::time::{DAY_TURNS_AT, HOUR, days_later_mark};

pub const SLOTS_AN_HOUR: usize = (HOUR / SLOT) as usize;
/// A curve's slots are counted from this hour. Rows begin at it too, if the work allows.
const USUAL_START: i32 = (DAY_TURNS_AT / HOUR) as i32;

/// Whole hours, counted from the midnight that begins a day's date. They can run past 24.
#[derive(Clone, Debug, PartialEq)]
pub struct HoursShown(Range<i32>);

impl HoursShown {
    /// Finds the fewest hours that hold all the work of these days.
    pub fn around(days: &[Row]) -> Self {
        let slots = days.iter().flat_map(|day| day.curve.points()).map(|(slot, _)| slot);
        let hours: Vec<i32> =
            slots.map(|slot| USUAL_START + slot.div_euclid(SLOTS_AN_HOUR as i32)).collect();
        match hours.iter().min().zip(hours.iter().max()) {
            Some((&first, &last)) => Self(first..last + 1),
            None => Self(USUAL_START..USUAL_START),
        }
    }

    /// Adds hours until there are `count`: from 04:00 if that holds the work, or else on both sides.
    pub fn widened_to(self, count: usize) -> Self {
        let Range { start, end } = self.0;
        let count = count.max(self.count()) as i32;
        let first = if USUAL_START <= start && end <= USUAL_START + count {
            USUAL_START
        } else {
            let centred = start - (count - (end - start)) / 2;
            // Empty hours are not borrowed from the date before.
            centred.max(start.min(0))
        };
        Self(first..first + count)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn slots(&self) -> usize {
        self.count() * SLOTS_AN_HOUR
    }

    /// Gives the band in each slot of a day, or `None` where it had no work.
    pub fn bands(&self, day: &Row) -> Vec<Option<Band>> {
        let first_slot = (self.0.start - USUAL_START) * SLOTS_AN_HOUR as i32;
        let mut bands = vec![None; self.slots()];
        for (slot, score) in day.curve.points() {
            bands[(slot - first_slot) as usize] = Some(Band::of(score));
        }
        bands
    }

    /// Lists the hours of the clock that `step` divides.
    pub fn ticks(&self, step: usize) -> impl Iterator<Item = Tick> {
        let hours = self.0.clone().enumerate().filter(move |(_, hour)| hour % step as i32 == 0);
        hours.map(|(index, hour)| Tick {
            slot: index * SLOTS_AN_HOUR,
            hour: hour.rem_euclid(24),
            mark: days_later_mark(hour.div_euclid(24).into()),
        })
    }
}

/// An hour on the axis.
pub struct Tick {
    pub slot: usize,
    pub hour: i32,
    /// It is `+1` after midnight, and empty before.
    pub mark: String,
}
