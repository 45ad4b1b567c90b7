//! What is true when the bird has a chance to speak, and so which pools it may use.

use chrono::{Datelike, Timelike};

use super::pool::Pool;
use super::{LiveTrigger, Slots, Trigger};
use crate::fatigue::{Band, Reading};
use crate::time::{DAY, HOUR, MINUTE};

/// Which way the band has moved. The names are those of the phrase files.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Direction {
    #[value(name = "rising")]
    Recovering,
    #[value(name = "falling")]
    Tiring,
    Steady,
    Unknown,
}

pub struct SpeechContext<'a> {
    pub reading: &'a Reading,
    pub direction: Direction,
    pub repo: Option<String>,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Recovering, Self::Tiring, Self::Steady, Self::Unknown];

    pub fn name(self) -> &'static str {
        match self {
            Self::Recovering => "rising",
            Self::Tiring => "falling",
            Self::Steady => "steady",
            Self::Unknown => "unknown",
        }
    }
}

impl SpeechContext<'_> {
    pub(super) fn slots(&self) -> Slots {
        Slots { repo: self.repo.clone(), time: Some(self.reading.at.clock()), ..Slots::default() }
    }

    pub(super) fn common_pools(&self) -> Vec<Pool> {
        let band = self.reading.band;
        let direction = self.direction;
        let mut pools =
            vec![Pool::State(band), Pool::Heading(band, direction), Pool::Note(direction)];
        if let Some(comeback) = self.reading.comeback {
            let limits = [20 * MINUTE, HOUR, 2 * DAY];
            pools.push(Pool::RETURNS[limits.partition_point(|&limit| limit <= comeback.away)]);
        }
        if matches!(self.reading.at.hour(), 23 | 0..5) {
            pools.push(Pool::LATE);
        }
        pools
    }

    /// Lists the triggers that need nothing but the reading.
    pub(super) fn triggers(&self) -> Vec<LiveTrigger> {
        let Reading { stretch, weeks, past_stop, today, .. } = *self.reading;
        let mut live = Vec::new();
        if stretch >= 2 * HOUR {
            live.push(LiveTrigger::counting(Trigger::ThirdHour, (stretch / HOUR) as u64));
        }
        if weeks.are_long() {
            live.push(LiveTrigger::counting(Trigger::LongWeeks, weeks.hours.into()));
        }
        let late_minutes = today.late_seconds / 60;
        if past_stop.is_some() && late_minutes >= 2 {
            live.push(LiveTrigger::counting(Trigger::PastStop, late_minutes.into()));
        }
        live
    }

    /// Lists the pools of stories. A bird that is worn or worse tells none.
    pub(super) fn lore_pools(&self) -> Vec<Pool> {
        if self.reading.band >= Band::Worn {
            return Vec::new();
        }
        let year = self.reading.at.to_datetime().year();
        let topical = [year - 1, year].map(|year| Pool::Ephemeral { year });
        Pool::LORE.into_iter().chain(topical).collect()
    }

    /// Lists the pools of rare lines. They come only after rest, so that nobody works longer to
    /// hear one.
    pub(super) fn rare_pools(&self, may_be_untranslated: bool) -> Vec<Pool> {
        if !self.reading.is_recovering() {
            return Vec::new();
        }
        let mut pools = Pool::RARE.to_vec();
        if may_be_untranslated && self.reading.band <= Band::Chirpy {
            pools.push(Pool::Untranslated);
        }
        pools
    }

    pub(super) fn ultra_pools(&self) -> Vec<Pool> {
        let now = self.reading.at.to_datetime();
        let [christmas, four_oh_four, seventh_session] = Pool::ULTRA;
        let mut pools = Vec::new();
        if now.month() == 12 && now.day() == 25 {
            pools.push(christmas);
        }
        if now.hour() == 4 && now.minute() == 4 {
            pools.push(four_oh_four);
        }
        if self.reading.sessions == 7 {
            pools.push(seventh_session);
        }
        pools
    }
}
