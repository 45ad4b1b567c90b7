//! How the bird is at one instant. Taking a reading changes nothing.

use std::collections::BTreeMap;

use super::day_load::{COMING_BACK, DayLoad};
use super::earlier_days::is_deadly;
use super::load::{DayTotals, Load};
use super::{Band, CarriedPeak, Fold, MAX_SCORE, PaceWeights, Score, Terms, Trend, Weeks};
use crate::hours::WakingDay;
use crate::time::{DAY, Day, Seconds, Stamp, UnixTime};

/// From this many days in a row with a peak in the dead band, it is a streak.
const STREAK_NIGHTS: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub at: Stamp,
    pub day: Day,
    pub band: Band,
    pub score: Score,
    pub terms: Terms,
    pub shares: PaceWeights,
    pub debt: Score,
    pub carried: Option<CarriedPeak>,
    pub weeks: Weeks,
    pub nights: u32,
    /// The person's own hour for stopping, while they work on past it.
    pub past_stop: Option<Seconds>,
    /// What `raw` would be after any break short of a night.
    pub raw_until_sleep: Score,
    pub trend: Trend,
    pub idle_seconds: Seconds,
    pub resting: bool,
    /// Active time since the last break.
    pub stretch: Seconds,
    pub today: DayTotals,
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

    /// When the hour for stopping came, if the person is working on past it.
    pub fn stop_came_at(&self) -> Option<UnixTime> {
        let wall_clock = self.at.unix + Seconds::from(self.at.utc_offset);
        Some(self.at.unix - (wall_clock - self.past_stop?).rem_euclid(DAY))
    }

    /// The score is in the dead band, and the bird is only worn.
    pub fn is_spared(&self) -> bool {
        Band::of(self.score) != self.band
    }

    pub fn is_on_a_streak(&self) -> bool {
        self.nights >= STREAK_NIGHTS
    }
}

impl Fold {
    /// What the day's counts would score had no break faded them.
    pub fn raw_without_rest(&self, reading: &Reading) -> Score {
        Load::unrested(&reading.today)
            .terms(reading.at, self.scoring_on(reading.day), &self.rules)
            .raw()
    }

    /// `now` is no earlier than the events folded.
    pub fn reading(&self, now: Stamp) -> Reading {
        let rules = &self.rules;
        let latest = self.latest_day(now.unix);
        let idle_seconds = latest.map_or(0, |load| load.idle_seconds(now.unix));
        let resting = idle_seconds > rules.hours.idle_threshold;

        let today = match latest {
            Some(load) => load.clone().carried_into(load.day.as_of(now)),
            None => DayLoad::new(WakingDay::first(now)),
        };
        let date = today.day.date;
        let earlier = self.days.before(date);
        let scoring = self.scoring_on(date);

        let terms = today.load.after_gap(idle_seconds, rules).terms(now, scoring, rules);
        let raw = terms.raw();
        let began = self.days.on(date).and_then(|day| day.first_and_last());
        let carried = earlier.heaviest(began.map_or(now.unix, |[first, _]| first.unix), rules);
        let weeks = earlier.weeks(rules);
        let debt = carried.map_or(0, |it| it.points()).max(weeks.points()).min(rules.debt_max);
        let score = MAX_SCORE.min(raw + debt);
        let nights = earlier.streak() + u32::from(is_deadly(today.peak));

        // A bird that dies every day stops being looked at, so a usual day only wears it out.
        let is_a_hard_time = nights >= STREAK_NIGHTS || weeks.are_long();
        let spared = !rules.dead_absolute && !is_a_hard_time && earlier.is_usual(raw);
        let band = Band::of(score).min(if spared { Band::Worn } else { Band::Dead });

        let raw_until_sleep = today.load.after_gap(DAY, rules).terms(now, scoring, rules).raw();
        let trend = match resting {
            false => today.recent_scores.trend(now.unix, raw),
            true if raw > raw_until_sleep => Trend::Easing,
            true => Trend::Stable,
        };
        let comeback =
            today.last_return.filter(|it| now.unix - it.at <= COMING_BACK).map(|it| Comeback {
                away: it.away,
                restored: it.from_sleep
                    || Band::of(it.raw_after + debt) < Band::of(it.raw_before + debt),
            });
        // Typing into a command is presence too.
        let last_human = if today.interactive.is_some() {
            Some(now.unix - idle_seconds)
        } else {
            today.last_human
        };
        let is_at_work = latest.is_some() && !resting;
        Reading {
            at: now,
            day: date,
            band,
            score,
            terms,
            shares: scoring.shares,
            debt,
            carried,
            weeks,
            nights,
            past_stop: rules.stop_at.filter(|_| is_at_work && today.lateness(now, rules) >= 0),
            raw_until_sleep,
            trend,
            idle_seconds,
            resting,
            stretch: if resting { 0 } else { today.stretch.into() },
            today: today.totals,
            turns_by_agent: today.turns_by_agent,
            peak: today.peak,
            present_since: last_human.filter(|time| now.unix - time <= rules.hours.idle_threshold),
            comeback,
            sessions: today.sessions.len(),
        }
    }
}
