//! One day's load and totals.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::load::{DayTotals, Load};
use super::trend::{Gap, RecentPast};
use super::{Band, Burden, Rules, Score, ScoredStep, Scoring};
use crate::hours::{Actions, Beginning, InteractiveCommand, SessionId, Step, WakingDay};
use crate::time::{DAY, DAY_TURNS_AT, HOUR, MINUTE, Seconds, Stamp, UnixTime};

/// Typing into a running command puts off rest for this long at most.
const LONGEST_TYPING: Seconds = HOUR;
/// For this long after a break, the person has only just come back.
pub const COMING_BACK: Seconds = 10 * MINUTE;
/// The voice needs to know a seventh session, and an eighth.
const SESSIONS_KEPT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DayLoad {
    pub day: WakingDay,
    /// The offset of the latest step.
    pub utc_offset: i32,
    /// The command of the latest step, if the person typed into it.
    pub interactive: Option<InteractiveCommand>,
    /// The seconds of work since the last break.
    pub stretch: u32,
    /// When the last gap that has ended grew long enough to be a break.
    pub last_break: Option<UnixTime>,
    pub load: Load,
    pub totals: DayTotals,
    pub turns_by_agent: BTreeMap<String, u32>,
    pub peak: Score,
    /// The highest score, with the debt.
    pub highest: Score,
    /// The score at the latest step.
    last_score: Score,
    pub recent_past: RecentPast,
    pub last_human: Option<UnixTime>,
    pub last_return: Option<Return>,
    pub sessions: Vec<SessionId>,
}

/// The end of a break.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Return {
    pub at: UnixTime,
    pub away: Seconds,
    /// The break was a night, or it lowered the band.
    pub restored: bool,
}

impl DayLoad {
    pub fn new(day: WakingDay) -> Self {
        Self {
            day,
            utc_offset: 0,
            interactive: None,
            stretch: 0,
            last_break: None,
            load: Load::default(),
            totals: DayTotals::default(),
            turns_by_agent: BTreeMap::new(),
            peak: 0,
            highest: 0,
            last_score: 0,
            recent_past: RecentPast::default(),
            last_human: None,
            last_return: None,
            sessions: Vec::new(),
        }
    }

    /// Gives what `next` begins with. Sleep ends the load, and a new date ends the totals.
    pub fn carried_into(mut self, next: WakingDay) -> Self {
        if next.began == self.day.began {
            return self;
        }
        if next.date > self.day.date {
            self.totals = DayTotals::default();
            self.turns_by_agent.clear();
            self.peak = 0;
            self.highest = 0;
            self.sessions.clear();
        }
        let last_active = self.day.last_active;
        if next.beginning == Beginning::WithoutSleep {
            return Self { day: WakingDay { last_active, ..next }, ..self };
        }
        let away = next.began - last_active;
        Self {
            totals: self.totals,
            turns_by_agent: self.turns_by_agent,
            peak: self.peak,
            highest: self.highest,
            sessions: self.sessions,
            last_return: Some(Return { at: next.began, away, restored: true }),
            ..Self::new(WakingDay { last_active, ..next })
        }
    }

    /// Gives the time since the latest step, less what was spent typing into its command.
    pub fn idle_seconds(&self, now: UnixTime) -> Seconds {
        let typed = self.interactive.map_or(0, |command| Seconds::from(command.typed_seconds));
        (now - self.day.last_active - typed.min(LONGEST_TYPING)).max(0)
    }

    /// Says how long ago the hour for stopping was. That is negative if it is still to come.
    pub fn lateness(&self, now: Stamp, rules: &Rules) -> Seconds {
        let stop = rules.late_from();
        let since_midnight = now.wall_clock() - self.day.date.start();
        let began = since_midnight - (now.unix - self.day.began);
        // A night shift that stops at six means the next morning's six.
        let is_tomorrows = stop < DAY_TURNS_AT || stop < began.min(DAY / 2);
        since_midnight - stop - if is_tomorrows { DAY } else { 0 }
    }

    pub fn add(
        &mut self,
        step: &Step,
        scoring: Scoring,
        burden: &Burden,
        rules: &Rules,
    ) -> ScoredStep {
        let now = step.at.unix;
        let pause = self.pause_before(step);
        let ends_break = pause > rules.hours.idle_threshold;
        if ends_break {
            let idle_since = now - self.idle_seconds(now);
            self.recent_past.note_gap(Gap { idle_since, ended: now, load: self.load });
            self.load = self.load.after_gap(pause, rules);
            self.stretch = 0;
            self.last_break = Some(now - pause + rules.hours.idle_threshold);
        }

        let late_seconds =
            self.lateness(step.at, rules).clamp(0, step.worked_seconds.into()) as u32;
        self.load.add(step.worked_seconds, &step.actions.counts);
        self.stretch += step.worked_seconds;
        self.totals.active_seconds += step.worked_seconds;
        self.totals.late_seconds += late_seconds;
        self.note_actions(&step.actions, now);

        let terms = self.load.terms(step.at, scoring, rules);
        let raw = terms.raw();
        self.peak = self.peak.max(raw);
        let score = burden.score(raw, self.peak);
        if ends_break {
            self.note_return(now, pause, score);
        }
        self.highest = self.highest.max(score);
        self.last_score = score;
        self.recent_past.note_points(now, terms.points());
        self.day = step.day;
        self.utc_offset = step.at.utc_offset;
        ScoredStep { raw, score, ends_break, stretch: self.stretch, late_seconds }
    }

    pub fn reset(&mut self) {
        self.load = Load::default();
        self.totals = DayTotals::default();
        self.turns_by_agent.clear();
        self.last_score = 0;
        self.recent_past = RecentPast::default();
    }

    pub fn stop_typing_at(&mut self, time: UnixTime) {
        if let Some(command) = &mut self.interactive {
            let longest = time - self.day.last_active;
            command.typed_seconds = Seconds::from(command.typed_seconds).min(longest) as u32;
        }
    }

    /// Gives the time before a step that was neither work nor typing.
    fn pause_before(&self, step: &Step) -> Seconds {
        if step.worked_seconds > 0 {
            return 0;
        }
        let gap = step.at.unix - self.day.last_active;
        match self.interactive {
            // A step while the command ran shows that it has steps of its own, which speak for it.
            Some(command) if gap <= command.ran_seconds.into() => gap,
            _ => self.idle_seconds(step.at.unix),
        }
    }

    fn note_actions(&mut self, actions: &Actions, now: UnixTime) {
        self.totals.counts.add(&actions.counts);
        self.interactive = actions.interactive;
        if actions.is_human {
            self.last_human = Some(now);
        }
        for agent in &actions.turns_in {
            *self.turns_by_agent.entry(agent.as_str().into()).or_default() += 1;
        }
        for session in &actions.sessions {
            if self.sessions.len() < SESSIONS_KEPT && !self.sessions.contains(session) {
                self.sessions.push(*session);
            }
        }
    }

    fn note_return(&mut self, now: UnixTime, away: Seconds, score: Score) {
        // A pause just after lunch does not make it any less just after lunch.
        if let Some(last) = self.last_return
            && (last.at == now || now - last.at <= COMING_BACK && last.away > away)
        {
            return;
        }
        let restored = Band::of(score) < Band::of(self.last_score);
        self.last_return = Some(Return { at: now, away, restored });
    }
}
