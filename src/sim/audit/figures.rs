//! The figures that the audit gathers for the soak's summary.

use std::collections::BTreeSet;

use super::status::Status;
use crate::time::{MINUTE, Seconds, UnixTime};

/// A frame stands for at most this much time at the desk.
const LONGEST_FRAME: Seconds = 15 * MINUTE;

/// How the bird fared.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub seconds_in_band: [Seconds; 5],
    pub lines_in_band: [u64; 5],
    pub rare_lines: u64,
    pub nights_over_90: u64,
}

impl Figures {
    pub fn plus(self, more: Self) -> Self {
        Self {
            seconds_in_band: std::array::from_fn(|band| {
                self.seconds_in_band[band] + more.seconds_in_band[band]
            }),
            lines_in_band: std::array::from_fn(|band| {
                self.lines_in_band[band] + more.lines_in_band[band]
            }),
            rare_lines: self.rare_lines + more.rare_lines,
            nights_over_90: self.nights_over_90 + more.nights_over_90,
        }
    }
}

/// The time that the person spent at the desk in each band, and the days that peaked over 90.
#[derive(Default)]
pub struct DeskTime {
    /// This holds the time and the band of the last frame, if the person was at the desk for it.
    last_seen: Option<(UnixTime, usize)>,
    pub seconds_in_band: [Seconds; 5],
    pub dates_over_90: BTreeSet<i64>,
}

impl DeskTime {
    pub fn add_frame(&mut self, status: &Status, date: i64, now: UnixTime) {
        if let Some((then, band)) = self.last_seen.take() {
            self.seconds_in_band[band] += (now - then).clamp(0, LONGEST_FRAME);
        }
        if status.idle_seconds < LONGEST_FRAME {
            self.last_seen = Some((now, status.band_index()));
        }
        if status.today["peak"].as_u64() > Some(90) {
            self.dates_over_90.insert(date);
        }
    }
}
