//! Takes the events in time order.

use serde::{Deserialize, Serialize};

use super::held_time::HeldTime;
use super::load::EventCounts;
use super::work_day::WorkDay;
use super::{
    Attention, Duplicates, Event, Kind, MEMORY_DAYS, RecentDays, Rules, Score, Scoring, StoredFact,
};
use crate::time::{DAY, Day, Seconds, Stamp, UnixTime};

/// For this long, the person is taken to be in the zone where they last worked in person.
const ZONE_LASTS: Seconds = 7 * DAY;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fold {
    pub rules: Rules,
    pub days: RecentDays,
    /// None until the first counted event.
    day: Option<WorkDay>,
    /// What that day is scored with.
    scoring: Scoring,
    attention: Attention,
    pub(super) duplicates: Duplicates,
    /// The time and the offset of the latest event that was not remote.
    last_local: Option<(UnixTime, i32)>,
    /// The latest `here`, whether or not it counted.
    pub last_input: Option<UnixTime>,
}

/// What one second's counted events did.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// In the person's zone.
    pub at: Stamp,
    pub date: Day,
    pub tally: EventCounts,
    pub is_human: bool,
    /// Whether its sign of work, if it had one, was from a history.
    pub is_imported: Option<bool>,
    /// It was a sign of work, or came soon after one.
    pub is_active: bool,
    pub ends_a_break: bool,
    /// The time that it showed to be work.
    pub held: HeldTime,
    /// The score before debt.
    pub raw: Score,
}

impl Fold {
    pub fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Takes all the events of one second, each once. Gives none if none of them counted.
    pub fn advance(&mut self, events: &[Event]) -> Option<Step> {
        let mut step = None;
        for events in events.split_inclusive(|it| matches!(it.kind, Kind::Reset | Kind::RestBegins))
        {
            step = self.count(events).or(step);
            match (events.last(), &mut self.day) {
                (Some(Event { kind: Kind::Reset, .. }), Some(day)) => day.reset(),
                (Some(Event { kind: Kind::RestBegins, at, .. }), Some(day)) => day.rest(at.unix),
                _ => {}
            }
        }
        step
    }

    pub(super) fn learn(&mut self, fact: StoredFact) {
        self.days.learn(fact);
        if let Some(day) = &self.day {
            self.scoring = self.days.before(day.date).scoring(&self.rules);
        }
    }

    /// The offset of the person's own zone, if a machine of theirs has shown it lately.
    pub fn home_offset(&self, now: UnixTime) -> Option<i32> {
        self.last_local.filter(|&(time, _)| now - time <= ZONE_LASTS).map(|(_, offset)| offset)
    }

    /// The offset that the last counted event was scored in.
    pub fn utc_offset(&self) -> Option<i32> {
        self.day.as_ref().map(|day| day.utc_offset)
    }

    /// When the person was last known to be working or at the screen.
    pub fn last_seen(&self) -> Option<UnixTime> {
        self.day.as_ref().map(|day| day.last_event).max(self.last_input)
    }

    /// The time of today's first event, or `now` if there has been none.
    pub fn today_began(&self, now: Stamp) -> UnixTime {
        match &self.day {
            Some(day) if !day.has_ended_by(now) => day.first_event,
            _ => now.unix,
        }
    }

    /// When the latest gap, which may still be going on, grew long enough to be a break.
    pub fn latest_break(&self, now: UnixTime) -> Option<UnixTime> {
        let (day, threshold) = (self.latest_day(now)?, self.rules.idle_threshold);
        match day.gap_to_look(now) {
            idle if idle > threshold => Some(now - idle + threshold),
            _ => day.last_break,
        }
    }

    /// The day of the last counted event, unless that has passed out of memory.
    pub(super) fn latest_day(&self, now: UnixTime) -> Option<&WorkDay> {
        self.day.as_ref().filter(|day| now - day.last_event <= Seconds::from(MEMORY_DAYS) * DAY)
    }

    pub fn scoring_on(&self, date: Day) -> Scoring {
        match &self.day {
            Some(day) if day.date == date => self.scoring,
            _ => self.days.before(date).scoring(&self.rules),
        }
    }

    fn count(&mut self, events: &[Event]) -> Option<Step> {
        let local = events.iter().filter(|event| !event.is_remote).map(|event| event.at).max();
        self.last_local = local.map(|at| (at.unix, at.utc_offset)).or(self.last_local);
        let second = self.attention.take(events)?;
        let utc_offset = self.home_offset(second.at.unix).unwrap_or(second.at.utc_offset);
        let at = Stamp { utc_offset, ..second.at };

        if second.tally.minutes_here > 0 {
            self.last_input = Some(at.unix);
        }
        let day = self.latest_day(at.unix);
        if !second.is_a_sign_of_work && !day?.is_near_work(at.unix) {
            self.days.note_an_hour_awake(at.hour());
            let tally = &mut self.day.as_mut().filter(|day| !day.has_ended_by(at))?.tally;
            tally.add(&EventCounts { unworked_seconds: 60, ..second.tally });
            return None;
        }

        let next_day = match day {
            Some(day) if !day.is_active(&second) => None,
            Some(day) => day.successor(at, day.gap_to_event(at.unix)),
            None => Some(WorkDay::beginning(at)),
        };
        if let Some(day) = next_day {
            self.scoring = self.days.before(day.date).scoring(&self.rules);
            self.day = Some(day);
        }
        let step = self.day.as_mut()?.add(&second, at, self.scoring, &self.rules);
        self.days.add(&step);
        Some(step)
    }
}
