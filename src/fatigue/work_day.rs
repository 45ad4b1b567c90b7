//! One day's load and counts, and when the day gives way to the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::attention::EventBatch;
use super::held_time::{HeldTime, LONGEST_HELD, WORK_LINGERS};
use super::load::{EventCounts, Load};
use super::trend::RecentScores;
use super::{InteractiveCommand, Rules, Score, Scoring, SessionId, Step};
use crate::time::{DAY, DAY_TURNS_AT, Day, HOUR, MINUTE, Seconds, Stamp, UnixTime};

/// A gap this long is a night, if the day has turned meanwhile.
pub const SLEEP: Seconds = 3 * HOUR;
/// A gap this long is a night at any hour.
const LONG_SLEEP: Seconds = 8 * HOUR;
/// Someone who has slept that long and starts after this hour is up early, and not up late.
const EARLIEST_START: Seconds = 2 * HOUR;
/// Work is late from this hour, for those who have set none of their own.
const USUAL_STOP: Seconds = 22 * HOUR;
/// A history is thinner than a live record, so a gap this long before one of its entries is work.
const IMPORTED_GAP: Seconds = 15 * MINUTE;
const LONGEST_STAY: Seconds = HOUR;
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
    pub interactive: Option<InteractiveCommand>,
    /// The time since the last event holds a reset or a rest, and so is not work.
    was_interrupted: bool,
    pub last_sign_of_work: UnixTime,
    pub held: HeldTime,
    /// Active time since the last break.
    pub stretch: u32,
    /// When the last gap that has ended grew long enough to be a break.
    pub last_break: Option<UnixTime>,
    pub load: Load,
    pub tally: EventCounts,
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
        let (date, time) = (at.date_before(EARLIEST_START), at.unix);
        Self {
            date,
            first_event: time,
            last_event: time,
            last_sign_of_work: time,
            ..Self::default()
        }
    }

    /// The day that has taken this one's place by `now`, after this gap, if any has.
    pub fn successor(&self, now: Stamp, gap: Seconds) -> Option<Self> {
        let has_run_out = now.unix - self.first_event >= DAY;
        if gap >= LONG_SLEEP {
            return Some(self.after_sleep(now, gap, now.date_before(EARLIEST_START)));
        }
        if gap >= SLEEP && (has_run_out || now.waking_day() > self.date) {
            return Some(self.after_sleep(now, gap, now.waking_day()));
        }
        // Nobody slept, so the load carries on.
        has_run_out.then(|| Self {
            date: self.date.next().max(now.waking_day()),
            first_event: now.unix,
            tally: EventCounts::default(),
            turns_by_agent: BTreeMap::new(),
            peak: 0,
            sessions: Vec::new(),
            ..self.clone()
        })
    }

    /// The date may be this day's own, and then its counts go on. It is never an earlier one.
    fn after_sleep(&self, now: Stamp, gap: Seconds, date: Day) -> Self {
        let waking =
            Return { at: now.unix, away: gap, raw_before: 0, raw_after: 0, from_sleep: true };
        let (last_return, last_break) = (Some(waking), Some(now.unix - gap + SLEEP));
        let day =
            Self { date: date.max(self.date), last_return, last_break, ..Self::beginning(now) };
        if day.date > self.date {
            return day;
        }
        let Self { tally, turns_by_agent, peak, sessions, held, .. } = self.clone();
        let mut day = Self { tally, turns_by_agent, peak, sessions, held, ..day };
        day.drop_the_time_held();
        day.held.breaks += 1;
        day
    }

    pub fn has_ended_by(&self, now: Stamp) -> bool {
        self.successor(now, self.gap_to_look(now.unix)).is_some_and(|next| next.date > self.date)
    }

    /// The instants, other than a turn of the hour, at which a day with no more events can end.
    pub fn possible_ends(&self) -> [UnixTime; 3] {
        [self.first_event + DAY, self.idle_since() + SLEEP, self.idle_since() + LONG_SLEEP]
    }

    /// The time since the last event, less what was spent typing into it.
    pub fn gap_to_look(&self, now: UnixTime) -> Seconds {
        (now - self.idle_since()).max(0)
    }

    fn idle_since(&self) -> UnixTime {
        self.last_event
            + self
                .interactive
                .map_or(0, |interactive| LONGEST_STAY.min(interactive.typed_seconds.into()))
    }

    /// An event during a stay shows that the command has events of its own, which speak for it.
    pub fn gap_to_event(&self, now: UnixTime) -> Seconds {
        match self.interactive {
            Some(interactive) if now - self.last_event > interactive.ran_seconds.into() => {
                self.gap_to_look(now)
            }
            _ => now - self.last_event,
        }
    }

    /// Whether input at this time, with no sign of work, could still turn out to be work.
    pub fn is_near_work(&self, time: UnixTime) -> bool {
        time - self.last_sign_of_work <= LONGEST_HELD
    }

    /// Only such a moment can begin a day, or be its peak or its last.
    pub fn is_active(&self, second: &EventBatch) -> bool {
        second.is_a_sign_of_work || second.at.unix - self.last_sign_of_work <= WORK_LINGERS
    }

    /// How long ago the hour for stopping was; negative if it is still to come.
    pub fn lateness(&self, now: Stamp, rules: &Rules) -> Seconds {
        let stop = rules.stop_at.unwrap_or(USUAL_STOP);
        let since_midnight =
            |unix| Stamp { unix, ..now }.since_the_turn_of(self.date) + DAY_TURNS_AT;
        // A night shift that stops at six means the next morning's six.
        let is_tomorrows =
            stop < DAY_TURNS_AT || stop < since_midnight(self.first_event).min(DAY / 2);
        since_midnight(now.unix) - stop - if is_tomorrows { DAY } else { 0 }
    }

    pub fn add(&mut self, second: &EventBatch, at: Stamp, scoring: Scoring, rules: &Rules) -> Step {
        let is_imported = second.is_a_sign_of_work.then_some(!second.is_live);
        let bridged = if is_imported == Some(true) { IMPORTED_GAP } else { 0 };
        let gap = self.gap_to_event(at.unix);
        let idle_threshold = if gap <= bridged { gap } else { rules.idle_threshold };
        let rules = &Rules { idle_threshold, ..*rules };
        let (is_active, ends_a_break) = (self.is_active(second), gap > rules.idle_threshold);
        self.hold(gap, at, rules);
        let held = if is_active { self.confirm() } else { HeldTime::default() };
        let tally = EventCounts {
            active_seconds: held.seconds,
            late_seconds: held.late_seconds,
            ..second.tally
        };
        self.load.count(&tally);
        self.tally.add(&tally);
        if second.is_a_sign_of_work {
            self.last_sign_of_work = at.unix;
        }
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
        if ends_a_break && !self.last_return.is_some_and(is_overshadowed) {
            let (raw_before, raw_after) = (self.recent_scores.latest(), raw);
            self.last_return =
                Some(Return { at: at.unix, away: gap, raw_before, raw_after, from_sleep: false });
        }
        if is_active {
            self.peak = self.peak.max(raw);
        } else {
            self.held.note(at.unix, raw);
        }
        self.recent_scores.note(at.unix, raw);
        self.last_event = at.unix;
        self.utc_offset = at.utc_offset;
        self.interactive = if second.events == 1 { second.interactive } else { None };
        self.was_interrupted = false;
        let (date, is_human) = (self.date, second.human);
        Step { at, date, tally, is_human, is_imported, is_active, ends_a_break, held, raw }
    }

    /// Takes in the gap before an event, as a break or as time that may be work.
    fn hold(&mut self, gap: Seconds, at: Stamp, rules: &Rules) {
        if !self.is_near_work(at.unix) {
            self.drop_the_time_held();
        }
        self.load = self.load.after_gap(gap, rules);
        if gap > rules.idle_threshold {
            self.held.take_a_break(std::mem::take(&mut self.stretch));
            self.last_break = Some(at.unix - gap + rules.idle_threshold);
        } else if !self.was_interrupted {
            self.held.add(gap as u32, self.lateness(at, rules).clamp(0, gap) as u32);
            self.load.hold(gap as u32);
        }
    }

    fn confirm(&mut self) -> HeldTime {
        let held = std::mem::take(&mut self.held);
        self.load.confirm(held.seconds);
        self.stretch += held.stretch;
        HeldTime { longest: held.longest.max(self.stretch), ..held }
    }

    pub fn drop_the_time_held(&mut self) {
        self.tally.unworked_seconds += self.held.seconds;
        self.held = HeldTime { breaks: self.held.breaks, ..HeldTime::default() };
        self.load.drop_the_time_held();
    }

    pub fn reset(&mut self) {
        self.drop_the_time_held();
        self.load = Load::default();
        self.tally = EventCounts::default();
        self.turns_by_agent.clear();
        self.recent_scores = RecentScores::default();
        self.was_interrupted = true;
    }

    /// The person says that they rested from this time, even if a command was still open.
    pub fn rest(&mut self, from: UnixTime) {
        if let Some(interactive) = &mut self.interactive {
            interactive.typed_seconds =
                Seconds::from(interactive.typed_seconds).min(from - self.last_event) as u32;
        }
        self.was_interrupted = true;
    }
}
