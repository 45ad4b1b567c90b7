//! What is true at a moment, and so which pools may speak.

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
        let (band, direction) = (self.reading.band, self.direction);
        let mut pools =
            vec![Pool::State(band), Pool::Heading(band, direction), Pool::Note(direction)];
        pools.extend(self.reading.comeback.map(|comeback| {
            let limits = [20 * MINUTE, HOUR, 2 * DAY];
            Pool::RETURNS[limits.partition_point(|&limit| limit <= comeback.away)]
        }));
        pools.extend(matches!(self.reading.at.hour(), 23 | 0..5).then_some(Pool::LATE));
        pools
    }

    /// Those that the reading alone shows.
    pub(super) fn triggers(&self) -> impl Iterator<Item = LiveTrigger> {
        let Reading { stretch, weeks, past_stop, today, .. } = *self.reading;
        let (hours, late_minutes) = (stretch / HOUR, today.late_seconds / 60);
        let triggers = [
            (Trigger::ThirdHour, hours >= 2, hours as u64),
            (Trigger::LongWeeks, weeks.are_long(), weeks.hours.into()),
            (Trigger::PastStop, past_stop.is_some() && late_minutes >= 2, late_minutes.into()),
        ];
        let live = triggers.into_iter().filter(|&(_, is_live, _)| is_live);
        live.map(|(trigger, _, n)| LiveTrigger::counting(trigger, n))
    }

    /// A worn bird has no breath for stories.
    pub(super) fn lore_pools(&self) -> Vec<Pool> {
        if self.reading.band >= Band::Worn {
            return Vec::new();
        }
        let year = self.reading.at.to_datetime().year();
        let topical = [year - 1, year].map(|year| Pool::Ephemeral { year });
        Pool::LORE.into_iter().chain(topical).collect()
    }

    /// The best lines are bought with rest, so that a longer day never pays.
    pub(super) fn rare_pools(&self, may_be_untranslated: bool) -> Vec<Pool> {
        if !self.reading.is_recovering() {
            return Vec::new();
        }
        let untranslated = may_be_untranslated && self.reading.band <= Band::Chirpy;
        Pool::RARE.into_iter().chain(untranslated.then_some(Pool::Untranslated)).collect()
    }

    pub(super) fn ultra_pools(&self) -> Vec<Pool> {
        let now = self.reading.at.to_datetime();
        let conditions = [
            (now.month(), now.day()) == (12, 25),
            (now.hour(), now.minute()) == (4, 4),
            self.reading.sessions == 7,
        ];
        Pool::ULTRA.into_iter().zip(conditions).filter(|it| it.1).map(|it| it.0).collect()
    }
}
