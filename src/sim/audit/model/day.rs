//! One day of the model: its load, its counts, and when it ends.

use super::habits::Habits;
use crate::sim::audit::ledger::FactKind;
use crate::time::{DAY, HOUR, Seconds, Stamp, UnixTime};

#[derive(Clone, Copy, Default)]
pub struct Counters {
    /// The seconds of work. In a load, they are what rest has left of them.
    pub seconds: f64,
    pub total_seconds: f64,
    pub commands: f64,
    pub characters: f64,
    pub turns: f64,
    pub errors: f64,
    pub reps: f64,
}

#[derive(Clone, Default)]
pub struct Day {
    pub date: i64,
    pub began: UnixTime,
    pub habits: Habits,
    pub counts: Counters,
    pub peak: i64,
    /// The time of the latest reset.
    pub reset_at: Option<UnixTime>,
    pub load: Counters,
    pub last_active: UnixTime,
    /// How long the last active moment's command was typed into, if it was alone in its second.
    pub typed_into_for: Seconds,
    pub ran_for: Seconds,
    /// The seconds of work since the last break.
    pub stretch: Seconds,
}

impl Counters {
    pub fn faded(self, left: f64) -> Self {
        Self {
            seconds: self.seconds * left,
            total_seconds: self.total_seconds,
            commands: self.commands * left,
            characters: self.characters * left,
            turns: self.turns * left,
            errors: self.errors * left,
            reps: self.reps * left,
        }
    }

    pub fn work(&mut self, seconds: Seconds) {
        self.seconds += seconds as f64;
        self.total_seconds += seconds as f64;
    }

    pub fn count(&mut self, kind: FactKind) {
        match kind {
            FactKind::Command { characters, .. } | FactKind::Imported { characters } => {
                self.commands += 1.0;
                self.characters += characters.min(200) as f64;
            }
            FactKind::Turn => self.turns += 1.0,
            FactKind::Error => self.errors += 1.0,
            FactKind::Rep => self.reps += 1.0,
            FactKind::Touch
            | FactKind::Here
            | FactKind::Call
            | FactKind::Work
            | FactKind::Reset => {}
        }
    }
}

impl Day {
    pub fn first(at: Stamp) -> Self {
        Self { date: date_at(at, 2), began: at.unix, last_active: at.unix, ..Self::default() }
    }

    /// Gives the day that has taken this one's place by `at`, if any has.
    pub fn next(&self, at: Stamp) -> Option<Self> {
        let gap = at.unix - self.last_active;
        let has_run_out = at.unix - self.began >= DAY;
        let has_slept =
            gap >= 8 * HOUR || gap >= 3 * HOUR && (has_run_out || date_at(at, 4) > self.date);
        let date = date_at(at, if gap >= 8 * HOUR { 2 } else { 4 });
        let rested =
            Self { date, began: at.unix, last_active: self.last_active, ..Self::default() };
        if has_slept && date > self.date {
            return Some(rested);
        }
        if has_slept {
            return Some(Self { date: self.date, counts: self.counts, peak: self.peak, ..rested });
        }
        if !has_run_out {
            return None;
        }
        Some(Self {
            date: date.max(self.date + 1),
            began: at.unix,
            counts: Counters::default(),
            peak: 0,
            ..self.clone()
        })
    }

    pub fn is_forgotten_by(&self, now: UnixTime) -> bool {
        now - self.last_active > 64 * DAY
    }

    pub fn gap_to_look(&self, now: UnixTime) -> Seconds {
        (now - self.last_active - self.typed_into_for.min(HOUR)).max(0)
    }

    pub fn gap_to_active_moment(&self, now: UnixTime) -> Seconds {
        let since = now - self.last_active;
        if since > self.ran_for { self.gap_to_look(now) } else { since }
    }
}

/// Gives the date that the wall clock showed so many hours earlier.
fn date_at(at: Stamp, hours: i64) -> i64 {
    (at.unix + i64::from(at.utc_offset) - hours * HOUR).div_euclid(DAY)
}
