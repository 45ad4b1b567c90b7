//! The bird's last chance to speak, and when it has the next: at a change of band or on a new day,
//! and only if someone is there.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Direction;
use crate::fatigue::{Band, Reading};
use crate::time::{Day, HOUR, Seconds, UnixTime};

const LINE_LASTS: Seconds = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastSpeech {
    at: UnixTime,
    day: Day,
    band: Band,
    /// The band at the chance before this one, if that was on the same day.
    came_from: Option<Band>,
    line: Option<String>,
    #[serde(rename = "shown_above_a_prompt")]
    pub shown_above_prompt: bool,
}

impl LastSpeech {
    /// Starts the new chance to speak that this reading gives. It has no line yet.
    ///
    /// Returns `None` if nobody has been there since the last chance, or nothing has changed.
    pub fn after(last: Option<&Self>, reading: &Reading) -> Option<(Self, Direction)> {
        let last_human = reading.present_since?;
        // A time far in the future was saved under a wrong clock, and must not mute the bird.
        let last = last.filter(|last| last.at <= reading.at.unix + HOUR);
        if last.is_some_and(|last| last_human <= last.at || !last.is_outdated_by(reading)) {
            return None;
        }
        let came_from = last.filter(|last| last.day == reading.day).map(|last| last.band);
        let direction = match last.map(|last| reading.band.cmp(&last.band)) {
            Some(Ordering::Less) if reading.comeback.is_some() => Direction::Recovering,
            Some(Ordering::Greater) if came_from.is_some() => Direction::Tiring,
            Some(Ordering::Equal) => Direction::Steady,
            _ => Direction::Unknown,
        };
        let Reading { at, day, band, .. } = *reading;
        let speech =
            Self { at: at.unix, day, band, came_from, line: None, shown_above_prompt: false };
        Some((speech, direction))
    }

    pub fn saying(self, line: Option<String>) -> Self {
        Self { line, ..self }
    }

    /// Gives the line, or `None` once it is too old or the band has changed.
    pub fn current_line(&self, reading: &Reading) -> Option<&str> {
        let is_current = (0..LINE_LASTS).contains(&(reading.at.unix - self.at));
        if is_current && reading.band == self.band { self.line.as_deref() } else { None }
    }

    fn is_outdated_by(&self, reading: &Reading) -> bool {
        self.day != reading.day
            || self.band.is_left_for_good(self.came_from, reading.band, reading.score)
    }
}
