//! How the bird is at one instant. Taking a reading changes nothing.

use std::collections::BTreeMap;

use serde::Serialize;

use super::burden::STREAK_NIGHTS;
use super::day_load::{COMING_BACK, DayLoad};
use super::load::{DayTotals, Load};
use super::{Band, CarriedPeak, Fold, PaceWeights, Score, Terms, Trend, Weeks};
use crate::hours::WakingDay;
use crate::time::{DAY, Day, HOUR, Seconds, Stamp, UnixTime};

/// This far beyond its limit, a day is long enough to be pointed out.
const VERY_LONG_DAY: Seconds = 2 * HOUR;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub at: Stamp,
    pub day: Day,
    pub band: Band,
    pub score: Score,
    pub terms: Terms,
    pub pace_weights: PaceWeights,
    pub debt: Score,
    pub carried: Option<CarriedPeak>,
    pub weeks: Weeks,
    pub this_week: ThisWeek,
    /// All of the day's work. A reset starts `today` over, and leaves this alone.
    pub day_minutes: u32,
    pub nights: u32,
    /// The work since the last sleep or reset.
    pub seconds_since_sleep: Seconds,
    /// That work has come to two hours more than a day should have.
    pub is_very_long_day: bool,
    /// The person's own hour for stopping, while they work on past it.
    pub past_stop: Option<Seconds>,
    /// What the score would be after any break short of a night.
    pub score_until_sleep: Score,
    pub trend: Trend,
    pub idle_seconds: Seconds,
    pub resting: bool,
    /// The work since the last break.
    pub stretch: Seconds,
    pub today: DayTotals,
    pub turns_by_agent: BTreeMap<String, u32>,
    /// The highest that the day's own score has been, before debt.
    pub peak: Score,
    /// The highest that the score has been at work today.
    pub highest: Score,
    /// The last sign of the person, if it is within the idle threshold.
    pub present_since: Option<UnixTime>,
    pub comeback: Option<Comeback>,
    /// Today's agent sessions, up to eight.
    pub sessions: usize,
}

/// The work since Monday, against the person's limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ThisWeek {
    pub active_minutes: u32,
    /// It is zero if there is no limit.
    pub limit_hours: u32,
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

    /// Says when the hour for stopping came, if the person is working on past it.
    pub fn stop_came_at(&self) -> Option<UnixTime> {
        let stop = self.past_stop?;
        Some(self.at.unix - (self.at.wall_clock() - stop).rem_euclid(DAY))
    }

    pub fn is_on_streak(&self) -> bool {
        self.nights >= STREAK_NIGHTS
    }
}

impl Fold {
    /// Gives what the day's totals would score had no break faded them.
    pub fn score_without_rest(&self, reading: &Reading) -> Score {
        let raw = self.terms_without_rest(reading).raw();
        self.burden_on(reading.day, reading.at.unix).score(raw, raw.max(reading.peak))
    }

    pub fn terms_without_rest(&self, reading: &Reading) -> Terms {
        Load::unrested(&reading.today).terms(reading.at, self.scoring_on(reading.day), &self.rules)
    }

    /// Reads the score at `now`, which must be no earlier than the steps folded.
    pub fn reading(&self, now: Stamp) -> Reading {
        let rules = &self.rules;
        let latest = self.latest_day(now.unix);
        let idle_seconds = latest.map_or(0, |day_load| day_load.idle_seconds(now.unix));
        let resting = idle_seconds > rules.hours.idle_threshold;
        let is_at_work = latest.is_some() && !resting;

        let today = match latest {
            Some(day_load) => day_load.clone().carried_into(day_load.day.as_of(now)),
            None => DayLoad::new(WakingDay::first(now)),
        };
        let scoring = self.scoring_on(today.day.date);
        let burden = self.burden_on(today.day.date, now.unix);
        let terms = today.load.after_gap(idle_seconds, rules).terms(now, scoring, rules);
        let score = burden.score(terms.raw(), today.peak);
        let raw_until_sleep = today.load.after_gap(DAY, rules).terms(now, scoring, rules).raw();

        let trend = if !resting {
            today.recent_past.trend(terms.raw(), now, scoring, rules)
        } else if terms.raw() > 0 {
            Trend::Easing
        } else {
            Trend::Stable
        };
        let is_past_stop = rules.stop_at.is_some() && is_at_work && today.lateness(now, rules) >= 0;
        let comeback = today.last_return.filter(|back| now.unix - back.at <= COMING_BACK);
        // Typing into a command is presence too.
        let last_human = match today.interactive {
            Some(_) => Some(now.unix - idle_seconds),
            None => today.last_human,
        };
        Reading {
            at: now,
            day: today.day.date,
            band: Band::of(score),
            score,
            terms,
            pace_weights: scoring.pace_weights,
            debt: burden.debt,
            carried: burden.carried,
            weeks: burden.weeks,
            this_week: ThisWeek {
                active_minutes: self.days.minutes_in_week(today.day.date),
                limit_hours: rules.week_hours,
            },
            day_minutes: self.days.on(today.day.date).map_or(0, |day| day.active / 60),
            nights: burden.nights(today.peak),
            seconds_since_sleep: today.load.seconds_since_sleep(),
            is_very_long_day: today.load.seconds_over_day(rules) >= VERY_LONG_DAY,
            past_stop: if is_past_stop { rules.stop_at } else { None },
            score_until_sleep: burden.score(raw_until_sleep, today.peak),
            trend,
            idle_seconds,
            resting,
            stretch: if resting { 0 } else { today.stretch.into() },
            today: today.totals,
            turns_by_agent: today.turns_by_agent,
            peak: today.peak,
            highest: today.highest,
            present_since: last_human.filter(|time| now.unix - time <= rules.hours.idle_threshold),
            comeback: comeback.map(|back| Comeback { away: back.away, restored: back.restored }),
            sessions: today.sessions.len(),
        }
    }
}
