//! How the bird is at one instant. Taking a reading changes nothing.

use std::collections::BTreeMap;

use super::earlier_days::is_past_the_limit;
use super::load::{Load, Tally};
use super::work_day::{COMING_BACK, WorkDay};
use super::{Band, Carried, Counts, Fold, MAX_SCORE, Score, Shares, Terms, Trend};
use crate::time::{Day, Seconds, Stamp, UnixTime};

/// From this many nights past the limit, it is a streak.
pub const STREAK_NIGHTS: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub at: Stamp,
    pub day: Day,
    pub band: Band,
    pub score: Score,
    pub terms: Terms,
    pub shares: Shares,
    /// What the pace is measured from; none until it is learned.
    pub usual: Option<Counts>,
    pub debt: Score,
    pub carried: Option<Carried>,
    pub nights: u32,
    pub trend: Trend,
    pub idle_seconds: Seconds,
    pub resting: bool,
    /// Active time since the last break.
    pub stretch: Seconds,
    pub today: Tally,
    pub turns_by_agent: BTreeMap<String, u32>,
    pub peak: Score,
    /// The last sign of the person, if it is within the idle threshold.
    pub present_since: Option<UnixTime>,
    pub comeback: Option<Comeback>,
    /// Today's agent sessions, up to eight.
    pub sessions: usize,
}

/// The person came back from a break within the last ten minutes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comeback {
    pub away: Seconds,
    /// It was a night, or it lowered the band.
    pub restored: bool,
}

impl Reading {
    pub fn is_recovering(&self) -> bool {
        self.band < Band::Worn && self.comeback.is_some_and(|comeback| comeback.restored)
    }

    pub fn is_on_a_streak(&self) -> bool {
        self.nights >= STREAK_NIGHTS
    }
}

impl Fold {
    /// What the day's counts would score had no break faded them.
    pub fn raw_without_rest(&self, reading: &Reading) -> Score {
        let mut load = Load::default();
        load.add(&reading.today);
        load.terms(reading.at, self.scoring_on(reading.day), &self.rules).raw()
    }

    /// `now` is no earlier than the events folded.
    pub fn reading(&self, now: Stamp) -> Reading {
        let rules = &self.rules;
        let mut today =
            self.latest_day(now.unix).cloned().unwrap_or_else(|| WorkDay::beginning(now));
        let idle_seconds = today.gap_to_look(now.unix);
        let resting = idle_seconds > rules.idle_threshold;

        today = today.successor(now, idle_seconds).unwrap_or(today);
        let (earlier, scoring) = (self.days.before(today.date), self.scoring_on(today.date));

        let terms = today.load.after_gap(idle_seconds, rules).terms(now, scoring, rules);
        let raw = terms.raw();
        let began = self.days.on(today.date).and_then(|day| day.first_and_last());
        let carried = earlier.heaviest(began.map_or(now.unix, |[first, _]| first.unix), rules);
        let debt = carried.map_or(0, |it| it.points()).min(rules.debt_max);
        let score = MAX_SCORE.min(raw + debt);
        let nights = earlier.streak() + u32::from(is_past_the_limit(today.peak));

        // A bird that dies every day stops being looked at, so a usual day only wears it out.
        let spared = !rules.dead_absolute && nights < STREAK_NIGHTS && earlier.is_usual(raw);
        let band = Band::of(score).min(if spared { Band::Worn } else { Band::Dead });

        let trend = match resting {
            false => today.recent_scores.trend(now.unix, raw),
            true if raw > 0 && rules.rest_half_life > 0 => Trend::Easing,
            true => Trend::Stable,
        };
        let comeback =
            today.last_return.filter(|it| now.unix - it.at <= COMING_BACK).map(|it| Comeback {
                away: it.away,
                restored: it.from_sleep
                    || Band::of(it.raw_after + debt) < Band::of(it.raw_before + debt),
            });
        // Typing into a command is presence too.
        let last_human =
            if today.stay.is_some() { Some(now.unix - idle_seconds) } else { today.last_human };
        Reading {
            at: now,
            day: today.date,
            band,
            score,
            terms,
            shares: scoring.shares,
            usual: earlier.usual_pace(),
            debt,
            carried,
            nights,
            trend,
            idle_seconds,
            resting,
            stretch: if resting { 0 } else { today.stretch.into() },
            today: today.tally,
            turns_by_agent: today.turns_by_agent,
            peak: today.peak,
            present_since: last_human.filter(|time| now.unix - time <= rules.idle_threshold),
            comeback,
            sessions: today.sessions.len(),
        }
    }
}
