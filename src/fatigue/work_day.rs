//! One day's load and counts, and when the day gives way to the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::body_clock::Hours;
use super::load::{Load, Tally};
use super::present::Second;
use super::trend::RecentScores;
use super::{AgentName, Counts, Rules, Score, SessionId, Shares, Stay};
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
#[serde(default)]
pub struct WorkDay {
    pub date: Day,
    pub closed: bool,
    pub first_event: UnixTime,
    pub last_event: UnixTime,
    /// That event's.
    pub utc_offset: i32,
    /// Set when the last event was a command that the person typed into.
    pub stay: Option<Stay>,
    /// The time since the last event holds a reset, and so is not work.
    pub was_reset: bool,
    /// From the last sign of work to the last event.
    since_work: Seconds,
    /// Active time since the last break.
    pub stretch: u32,
    /// When the last gap that has ended grew long enough to be a break.
    pub last_break: Option<UnixTime>,
    pub load: Load,
    pub tally: Tally,
    /// The tally's turns by agent, less those of the first agent, which are all the rest.
    other_turns: BTreeMap<String, u32>,
    pub counts: Counts,
    last_busy_hour: Option<i64>,
    pub shares: Shares,
    pub peak: Score,
    pub hours: Hours,
    #[serde(rename = "trail")]
    pub recent_scores: RecentScores,
    pub last_human: Option<UnixTime>,
    pub last_return: Option<Return>,
    pub sessions: Vec<SessionId>,
}

/// The end of a break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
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
            closed: false,
            first_event: now.unix,
            tally: Tally::default(),
            other_turns: BTreeMap::new(),
            counts: Counts::default(),
            last_busy_hour: None,
            peak: 0,
            hours: Hours::default(),
            sessions: Vec::new(),
            ..self.clone()
        })
    }

    pub fn has_ended_by(&self, now: Stamp) -> bool {
        self.successor(now, self.gap_to_look(now.unix)).is_some()
    }

    /// Whether an event at this instant would find the day over, and a night between them.
    pub fn is_slept_off_by(&self, at: Stamp) -> bool {
        self.gap_to_event(at.unix) >= SLEEP && self.has_ended_by(at)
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

    pub fn add(&mut self, second: &Second, at: Stamp, body_hour: usize, rules: &Rules) {
        let gap = self.gap_to_event(at.unix);
        self.since_work =
            if second.is_a_sign_of_work { 0 } else { self.since_work + at.unix - self.last_event };
        let mut tally = second.tally;
        if gap <= rules.idle_threshold && !self.was_reset {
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
        self.count(&tally, at);
        for agent in second.turns_in.iter().filter(|&&it| it != AgentName::FIRST) {
            *self.other_turns.entry(agent.as_str().into()).or_default() += 1;
        }
        if second.human {
            self.hours.insert(at.hour());
            self.last_human = Some(at.unix);
        }
        for session in &second.sessions {
            if self.sessions.len() < SESSIONS_KEPT && !self.sessions.contains(session) {
                self.sessions.push(*session);
            }
        }

        let raw = self.load.terms(body_hour, self.shares, rules).raw();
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
        self.was_reset = false;
    }

    fn count(&mut self, tally: &Tally, at: Stamp) {
        let (actions, hour) = (tally.commands + tally.turns, Some(at.clock_hour()));
        self.counts.actions += actions;
        self.counts.errors += tally.errors;
        if actions > 0 && self.last_busy_hour != hour {
            self.counts.busy_hours += 1;
            self.last_busy_hour = hour;
        }
    }

    /// Only agents that have had one.
    pub fn turns_by_agent(&self) -> BTreeMap<String, u32> {
        let rest = self.tally.turns.saturating_sub(self.other_turns.values().sum());
        let first = (rest > 0).then(|| (AgentName::FIRST.as_str().into(), rest));
        self.other_turns.clone().into_iter().chain(first).collect()
    }

    pub fn reset(&mut self) {
        self.load = Load::default();
        self.tally = Tally::default();
        self.other_turns.clear();
        self.recent_scores = RecentScores::default();
        self.was_reset = true;
    }
}
