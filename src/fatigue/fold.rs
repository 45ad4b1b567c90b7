//! The state of the score, which takes the steps in time order.

use serde::{Deserialize, Serialize};

use super::day_load::DayLoad;
use super::{Burden, RecentDays, Rules, Score, Scoring, StoredFact};
use crate::hours::{Happening, MEMORY_DAYS, Step};
use crate::time::{DAY, Day, Seconds, Stamp, UnixTime};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fold {
    pub rules: Rules,
    pub days: RecentDays,
    /// The load of the latest step's day.
    latest: Option<DayLoad>,
    /// What that day takes from the person's habits.
    scoring: Scoring,
    /// What the earlier days add to that day's score.
    burden: Burden,
}

/// What a step came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredStep {
    /// The score before debt.
    pub raw: Score,
    pub score: Score,
    pub ends_break: bool,
    /// The seconds of work since the last break.
    pub stretch: u32,
    /// The part of the step's work that came after the hour for stopping.
    pub late_seconds: u32,
}

impl Fold {
    pub fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    pub fn take(&mut self, happening: &Happening) {
        match (happening, &mut self.latest) {
            (Happening::Step(step), _) => {
                self.add_step(step);
            }
            (Happening::Reset(_), Some(day_load)) => day_load.reset(),
            (Happening::Left(time), Some(day_load)) => day_load.stop_typing_at(*time),
            (Happening::Reset(_) | Happening::Left(_), None) => {}
        }
    }

    pub fn learn(&mut self, mut fact: StoredFact) {
        if let StoredFact::Summary(day) = &mut fact {
            let began = day.first_and_last().map(|[first, _]| first.unix).or(day.stored_at);
            day.add_burden(&self.days.before(day.date).burden(began.unwrap_or(0), &self.rules));
        }
        self.days.learn(fact);
        if let Some(day) = self.latest.as_ref().map(|day_load| day_load.day) {
            self.prepare_for(day.date, day.began);
        }
    }

    /// Gives the time of the latest step, in the zone that it was scored in.
    pub fn last_active(&self) -> Option<Stamp> {
        let day_load = self.latest.as_ref()?;
        Some(Stamp { unix: day_load.day.last_active, utc_offset: day_load.utc_offset })
    }

    /// Gives the time of today's first step, or `now` if there has been none.
    pub fn today_began(&self, now: Stamp) -> UnixTime {
        match &self.latest {
            Some(day_load) if day_load.day.as_of(now).date == day_load.day.date => {
                day_load.day.began
            }
            _ => now.unix,
        }
    }

    /// Says when the latest gap, which may still be going on, grew long enough to be a break.
    pub fn latest_break(&self, now: UnixTime) -> Option<UnixTime> {
        let day_load = self.latest_day(now)?;
        let threshold = self.rules.hours.idle_threshold;
        let idle = day_load.idle_seconds(now);
        if idle > threshold { Some(now - idle + threshold) } else { day_load.last_break }
    }

    pub fn scoring_on(&self, date: Day) -> Scoring {
        match &self.latest {
            Some(day_load) if day_load.day.date == date => self.scoring,
            _ => self.days.before(date).scoring(&self.rules),
        }
    }

    /// Gives the burden of the date that it is at `now`.
    pub(super) fn burden_on(&self, date: Day, now: UnixTime) -> Burden {
        match &self.latest {
            Some(day_load) if day_load.day.date == date => self.burden,
            _ => {
                self.days.before(date).burden(self.days.began_on(date).unwrap_or(now), &self.rules)
            }
        }
    }

    /// Gives the load of the latest step's day, unless that has passed out of memory.
    pub(super) fn latest_day(&self, now: UnixTime) -> Option<&DayLoad> {
        let memory = Seconds::from(MEMORY_DAYS) * DAY;
        self.latest.as_ref().filter(|day_load| now - day_load.day.last_active <= memory)
    }

    pub(super) fn add_step(&mut self, step: &Step) -> ScoredStep {
        let new_day = match self.latest_day(step.at.unix) {
            Some(day_load) if day_load.day.began == step.day.began => None,
            Some(day_load) => Some(day_load.clone().carried_into(step.day)),
            None => Some(DayLoad::new(step.day)),
        };
        if new_day.is_some() {
            self.prepare_for(step.day.date, step.at.unix);
            self.latest = new_day;
        }
        let day_load = self.latest.as_mut().expect("a step without a day has just been given one");
        let scored = day_load.add(step, self.scoring, &self.burden, &self.rules);
        self.days.add(step, &scored);
        scored
    }

    /// Works out what a date is scored with. `now` serves as its start if it has had no step.
    fn prepare_for(&mut self, date: Day, now: UnixTime) {
        let earlier = self.days.before(date);
        self.scoring = earlier.scoring(&self.rules);
        self.burden = earlier.burden(self.days.began_on(date).unwrap_or(now), &self.rules);
    }
}
