//! One day's load and counts, and when the day gives way to the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::attention::Second;
use super::load::{Load, Tally};
use super::trend::RecentScores;
use super::{Rules, Score, Scoring, SessionId, Stay, Step};
use crate::time::{DAY, Day, HOUR, MINUTE, Seconds, Stamp, UnixTime};

pub const SLEEP: Seconds = 3 * HOUR;
const LONGEST_STAY: Seconds = HOUR;
/// For this long after a sign of work, being at the screen is work.
const WORK_LINGERS: Seconds = 30 * MINUTE;
/// For this long after a break, the person has only just come back.
pub const COMING_BACK: Seconds = 10 * MINUTE;
/// The voice needs to know a seventh session, and an eighth.
const SESSIONS_KEPT: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkDay {
    pub date: Day,
    pub first_event: UnixTime,
    pub last_event: UnixTime,
    /// That event's.
    pub utc_offset: i32,
    /// Set when the last event was a command that the person typed into.
    pub stay: Option<Stay>,
    /// The time since the last event holds a reset or a rest, and so is not work.
    was_interrupted: bool,
    /// From the last sign of work to the last event.
    since_work: Seconds,
    /// Active time since the last break.
    pub stretch: u32,
    /// When the last gap that has ended grew long enough to be a break.
    pub last_break: Option<UnixTime>,
    pub load: Load,
    pub tally: Tally,
    pub turns_by_agent: BTreeMap<String, u32>,
    pub peak: Score,
    pub recent_scores: RecentScores,
    pub last_human: Option<UnixTime>,
    pub last_return: Option<Return>,
    pub sessions: Vec<SessionId>,
}

/// The end of a break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Return {
    pub at: UnixTime,
    pub away: Seconds,
    pub raw_before: Score,
    pub raw_after: Score,
    pub from_sleep: bool,
}

impl WorkDay {
    pub fn beginning(at: Stamp) -> Self {
        let (date, first_event, last_event) = (at.waking_day(), at.unix, at.unix);
        Self { date, first_event, last_event, since_work: DAY, ..Self::default() }
    }

    /// The day that has taken this one's place by `now`, after this gap, if any has.
    pub fn successor(&self, now: Stamp, gap: Seconds) -> Option<Self> {
        let has_run_out = now.unix - self.first_event >= DAY;
        if gap >= SLEEP && (has_run_out || now.waking_day() > self.date) {
            // A flight west can give two days one date, but never an earlier one.
            let date = self.date.max(now.waking_day());
            let waking =
                Return { at: now.unix, away: gap, raw_before: 0, raw_after: 0, from_sleep: true };
            let (last_return, last_break) = (Some(waking), Some(now.unix - gap + SLEEP));
            return Some(Self { date, last_return, last_break, ..Self::beginning(now) });
        }
        // Nobody slept, so the load carries on.
        has_run_out.then(|| Self {
            date: self.date.next().max(now.waking_day()),
            first_event: now.unix,
            tally: Tally::default(),
            turns_by_agent: BTreeMap::new(),
            peak: 0,
            sessions: Vec::new(),
            ..self.clone()
        })
    }

    pub fn has_ended_by(&self, now: Stamp) -> bool {
        self.successor(now, self.gap_to_look(now.unix)).is_some()
    }

    /// The instants, other than a turn of the hour, at which a day with no more events can end.
    pub fn possible_ends(&self) -> [UnixTime; 2] {
        [self.first_event + DAY, self.idle_since() + SLEEP]
    }

    /// The time since the last event, less what was spent typing into it.
    pub fn gap_to_look(&self, now: UnixTime) -> Seconds {
        (now - self.idle_since()).max(0)
    }

    fn idle_since(&self) -> UnixTime {
        self.last_event + self.stay.map_or(0, |stay| LONGEST_STAY.min(stay.typed_seconds.into()))
    }

    /// An event during a stay shows that the command has events of its own, which speak for it.
    pub fn gap_to_event(&self, now: UnixTime) -> Seconds {
        match self.stay {
            Some(stay) if now - self.last_event > stay.ran_seconds.into() => self.gap_to_look(now),
            _ => now - self.last_event,
        }
    }

    pub fn add(&mut self, second: &Second, at: Stamp, scoring: Scoring, rules: &Rules) -> Step {
        let gap = self.gap_to_event(at.unix);
        self.since_work =
            if second.is_a_sign_of_work { 0 } else { self.since_work + at.unix - self.last_event };
        let mut tally = second.tally;
        if gap <= rules.idle_threshold && !self.was_interrupted {
            match self.since_work {
                ..=WORK_LINGERS => tally.active_seconds = gap as u32,
                _ => tally.unworked_seconds = gap as u32,
            }
        }
        self.stretch += tally.active_seconds;
        if gap > rules.idle_threshold {
            (self.stretch, self.last_break) = (0, Some(at.unix - gap + rules.idle_threshold));
        }
        self.load = self.load.after_gap(gap, rules);
        self.load.add(&tally);
        self.tally.add(&tally);
        for agent in &second.turns_in {
            *self.turns_by_agent.entry(agent.as_str().into()).or_default() += 1;
        }
        if second.human {
            self.last_human = Some(at.unix);
        }
        for session in &second.sessions {
            if self.sessions.len() < SESSIONS_KEPT && !self.sessions.contains(session) {
                self.sessions.push(*session);
            }
        }

        let raw = self.load.terms(at, scoring, rules).raw();
        // A pause just after lunch does not make it any less just after lunch.
        let is_overshadowed = |last: Return| at.unix - last.at <= COMING_BACK && last.away > gap;
        if gap > rules.idle_threshold && !self.last_return.is_some_and(is_overshadowed) {
            let (raw_before, raw_after) = (self.recent_scores.latest(), raw);
            self.last_return =
                Some(Return { at: at.unix, away: gap, raw_before, raw_after, from_sleep: false });
        }
        self.peak = self.peak.max(raw);
        self.recent_scores.note(at.unix, raw);
        self.last_event = at.unix;
        self.utc_offset = at.utc_offset;
        self.stay = if second.events == 1 { second.stay } else { None };
        self.was_interrupted = false;
        let (ends_a_break, is_human) = (gap > rules.idle_threshold, second.human);
        Step { at, date: self.date, tally, is_human, ends_a_break, stretch: self.stretch, raw }
    }

    pub fn reset(&mut self) {
        self.load = Load::default();
        self.tally = Tally::default();
        self.turns_by_agent.clear();
        self.recent_scores = RecentScores::default();
        self.was_interrupted = true;
    }

    /// The person says that they rested from this time, even if a command was still open.
    pub fn rest(&mut self, from: UnixTime) {
        if let Some(stay) = &mut self.stay {
            stay.typed_seconds =
                Seconds::from(stay.typed_seconds).min(from - self.last_event) as u32;
        }
        self.was_interrupted = true;
    }
}
