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

    /// The triggers that need nothing but the reading.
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

    /// A bird that is worn or worse tells no stories.
    pub(super) fn lore_pools(&self) -> Vec<Pool> {
        if self.reading.band >= Band::Worn {
            return Vec::new();
        }
        let year = self.reading.at.to_datetime().year();
        let topical = [year - 1, year].map(|year| Pool::Ephemeral { year });
        Pool::LORE.into_iter().chain(topical).collect()
    }

    /// Rare lines come only after rest, so that nobody works longer to hear one.
    pub(super) fn rare_pools(&self, may_be_untranslated: bool) -> Vec<Pool> {
        if !self.reading.is_recovering() {
            return Vec::new();
        }
        let untranslated = may_be_untranslated && self.reading.band <= Band::Chirpy;
        Pool::RARE.into_iter().chain(untranslated.then_some(Pool::Untranslated)).collect()
    }

    pub(super) fn ultra_pools(&self) -> Vec<Pool> {
        let now = self.reading.at.to_datetime();
        let [christmas, four_oh_four, seventh_session] = Pool::ULTRA;
        let pools = [
            ((now.month(), now.day()) == (12, 25)).then_some(christmas),
            ((now.hour(), now.minute()) == (4, 4)).then_some(four_oh_four),
            (self.reading.sessions == 7).then_some(seventh_session),
        ];
        pools.into_iter().flatten().collect()
    }
}
