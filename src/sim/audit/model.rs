//! docs/score.md, worked out the slow way: from the first fact each time, with no checkpoint and
//! none of the program's code. Its numbers are written out again here on purpose.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::{Fact, What};
use crate::time::{DAY, HOUR, MINUTE, Seconds, Stamp, UnixTime};

const ATTENTION: Seconds = 15 * MINUTE;
const SLEEP: Seconds = 3 * HOUR;

#[derive(Clone)]
pub struct Model {
    pub idle_threshold: Seconds,
    pub half_life: Seconds,
    pub night_multiplier: i64,
    pub error_weight: i64,
    pub rep_weight: i64,
    pub debt_max: i64,
    pub dead_absolute: bool,
    pub body_clock_offset: i64,
    pub textbook: bool,
    /// Of closed days, by date.
    pub records: BTreeMap<i64, Record>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub actions: i64,
    pub errors: i64,
    pub busy_hours: i64,
    /// Of actions, and of errors.
    pub shares: [f64; 2],
    pub seconds_off: Seconds,
}

#[derive(Clone, Copy, Default)]
pub struct Counters {
    pub seconds: f64,
    pub commands: f64,
    pub characters: f64,
    pub turns: f64,
    pub errors: f64,
    pub reps: f64,
}

#[derive(Clone, Default)]
pub struct Day {
    pub date: i64,
    /// The first event after the last sleep.
    pub woke: UnixTime,
    pub began: UnixTime,
    /// Those that counted, oldest first.
    pub facts: Vec<Fact>,
    pub counts: Counters,
    pub peak: i64,
    load: Counters,
    last_event: UnixTime,
    last_sign_of_work: Option<UnixTime>,
    /// How long the last event was typed into, if it was alone in its second.
    typed_into_for: Seconds,
    was_reset: bool,
}

/// The days up to an instant.
pub struct Days {
    pub earlier: Vec<Day>,
    /// It has no facts if the last day has ended and nothing has happened since.
    pub today: Day,
    pub idle_seconds: Seconds,
}

pub struct Terms {
    pub time: i64,
    pub actions: i64,
    pub length: i64,
    pub errors: i64,
    pub reps: i64,
    pub night_percent: i64,
}

pub struct Verdict {
    pub debt: i64,
    pub score: i64,
    pub nights: i64,
    pub kss: i64,
}

pub fn date_at(at: Stamp) -> i64 {
    (at.unix + i64::from(at.utc_offset) - 4 * HOUR).div_euclid(DAY)
}

impl Days {
    /// Whether `canary worked` may put a touch there.
    pub fn is_after_the_night(&self, at: Stamp) -> bool {
        self.earlier.last().is_none_or(|day| {
            let gap = day.gap_to_an_event(at.unix);
            gap >= SLEEP && day.next(at, gap).is_some()
        })
    }
}

impl Model {
    /// What should be filed of a day whose time off lasted until `until`.
    pub fn record_of(&self, day: &Day, until: UnixTime) -> Record {
        let actions =
            || day.facts.iter().filter(|it| matches!(it.what, What::Command { .. } | What::Turn));
        let hours = actions().map(|it| (it.at.unix + i64::from(it.at.utc_offset)).div_euclid(HOUR));
        Record {
            actions: actions().count() as i64,
            errors: day.facts.iter().filter(|it| it.what == What::Error).count() as i64,
            busy_hours: hours.collect::<BTreeSet<_>>().len() as i64,
            shares: self.learned_shares(day.date),
            seconds_off: until - day.last_event,
        }
    }

    pub fn shares(&self, date: i64) -> [f64; 2] {
        match self.records.get(&date) {
            Some(record) if !self.textbook => record.shares,
            _ => self.learned_shares(date),
        }
    }

    fn learned_shares(&self, date: i64) -> [f64; 2] {
        let total = |count: fn(&Record) -> i64| {
            self.records.range(..date).rev().take(10).map(|it| count(it.1)).sum::<i64>() as f64
        };
        let busy_hours = total(|it| it.busy_hours);
        if self.textbook || busy_hours < 4.0 {
            return [1.0; 2];
        }
        let usual =
            [total(|it| it.actions) / 2.0, total(|it| it.errors) * 3.0].map(|it| it / busy_hours);
        usual.map(|usual| (2.0 / usual).min(1.0))
    }

    pub fn days<'a>(&self, seconds: impl Iterator<Item = &'a [Fact]>, now: Stamp) -> Days {
        let mut days: Vec<Day> = Vec::new();
        let mut last_human: BTreeMap<u64, UnixTime> = BTreeMap::new();
        for facts in seconds.flat_map(|it| it.split_inclusive(|fact| fact.what == What::Reset)) {
            let at = facts[0].at;
            let humans = facts.iter().filter(|fact| fact.what.is_human());
            last_human.extend(humans.filter_map(|fact| Some((fact.session?, at.unix))));
            let is_watched =
                |session: u64| last_human.get(&session).is_some_and(|it| at.unix - it <= ATTENTION);
            let mut serials = BTreeSet::new();
            let counts = |fact: &&Fact| {
                fact.what != What::Reset
                    && fact.session.is_none_or(is_watched)
                    && serials.insert(fact.serial)
            };
            let counted: Vec<Fact> = facts.iter().filter(counts).copied().collect();

            if !counted.is_empty() {
                let mut day = days.pop().unwrap_or_else(|| Day::waking(at, i64::MIN));
                if let Some(next) = day.next(at, day.gap_to_an_event(at.unix)) {
                    days.push(std::mem::replace(&mut day, next));
                }
                self.add(&mut day, &counted);
                days.push(day);
            }
            if let ([.., Fact { what: What::Reset, .. }], Some(day)) = (facts, days.last_mut()) {
                (day.load, day.counts, day.was_reset) =
                    (Counters::default(), Counters::default(), true);
            }
        }

        let mut today = days.pop().unwrap_or_else(|| Day::waking(now, i64::MIN));
        let idle_seconds = today.gap_to_a_look(now.unix);
        if let Some(next) = today.next(now, idle_seconds) {
            days.push(std::mem::replace(&mut today, next));
        }
        Days { earlier: days, today, idle_seconds }
    }

    pub fn terms_now(&self, days: &Days, now: Stamp) -> Terms {
        self.terms(&self.faded(days.today.load, days.idle_seconds), days.today.date, now)
    }

    /// `peaks` are those of closed days, by date.
    pub fn verdict(&self, today: &Day, raw: i64, peaks: &BTreeMap<i64, i64>) -> Verdict {
        let earlier = || peaks.range(..today.date).rev().take(10);
        let carried = earlier().map(|(date, peak)| {
            let minutes_off = self.records.get(date).map_or(0, |it| it.seconds_off / 60);
            let relief = if self.textbook { 0 } else { ((minutes_off - 300) / 4).clamp(0, 70) };
            (peak - relief).max(0) / 2_i64.pow((today.date - date).min(10) as u32)
        });
        let debt = carried.max().unwrap_or(0).min(self.debt_max);
        let score = (raw + debt).min(100);

        let was_past_the_limit =
            |ago: &i64| peaks.get(&(today.date - ago)).is_some_and(|&it| it > 90);
        let nights =
            (1..).take_while(was_past_the_limit).count() as i64 + i64::from(today.peak > 90);
        let (known, total) = (earlier().count() as i64, earlier().map(|it| it.1).sum::<i64>());
        let is_usual = known > 0 && raw * known <= total && nights < 2 && !self.dead_absolute;
        let kss = match score {
            ..=20 => 1,
            21..=45 => 3,
            46..=70 => 5,
            71..=90 => 7,
            _ if is_usual => 7,
            _ => 9,
        };
        Verdict { debt, score, nights, kss }
    }

    /// The facts of one second.
    fn add(&self, day: &mut Day, facts: &[Fact]) {
        let at = facts[0].at;
        let gap = day.gap_to_an_event(at.unix);
        day.load = self.faded(day.load, gap);
        if facts.iter().any(|fact| fact.what != What::Here) {
            day.last_sign_of_work = Some(at.unix);
        }
        let is_work = day.last_sign_of_work.is_some_and(|sign| at.unix - sign <= 30 * MINUTE);
        for counters in [&mut day.load, &mut day.counts] {
            if gap <= self.idle_threshold && is_work && !day.was_reset {
                counters.seconds += gap as f64;
            }
            facts.iter().for_each(|fact| counters.count(fact.what));
        }
        day.load.reps = day.load.reps.min(5.0);
        day.peak = day.peak.max(self.terms(&day.load, day.date, at).raw());
        day.typed_into_for = if let [only] = facts { only.busy_until() - at.unix } else { 0 };
        (day.last_event, day.was_reset) = (at.unix, false);
        day.facts.extend(facts);
    }

    fn faded(&self, load: Counters, gap: Seconds) -> Counters {
        if gap <= self.idle_threshold || self.half_life == 0 {
            return load;
        }
        let left = libm::pow(0.5, (gap - self.idle_threshold) as f64 / self.half_life as f64);
        Counters {
            seconds: load.seconds * left,
            commands: load.commands * left,
            characters: load.characters * left,
            turns: load.turns * left,
            errors: load.errors * left,
            reps: load.reps * left,
        }
    }

    fn terms(&self, load: &Counters, date: i64, at: Stamp) -> Terms {
        // What is whole on paper may be a hair short in floating point.
        let whole = |value: f64| (value + 1e-9) as i64;
        let local_hour = (at.unix + i64::from(at.utc_offset)).div_euclid(HOUR);
        let curve = match (local_hour - self.body_clock_offset).rem_euclid(24) {
            0..=1 => 25,
            2..=4 => 50,
            5..=6 => 40,
            7 | 13..=15 | 23 => 15,
            16 | 22 => 5,
            _ => 0,
        };
        let [of_actions, of_errors] = self.shares(date);
        let minutes = whole(load.seconds / 60.0);
        Terms {
            time: minutes * 130 / (minutes + 240),
            actions: whole((load.commands + load.turns) / 2.0 * of_actions),
            length: whole(load.characters / load.commands.max(1.0) / 10.0),
            errors: whole(load.errors * self.error_weight as f64 * of_errors),
            reps: whole(load.reps * self.rep_weight as f64),
            night_percent: 100 + (curve * (self.night_multiplier - 100) / 50).max(0),
        }
    }
}

impl Terms {
    pub fn raw(&self) -> i64 {
        let points = self.time + self.actions + self.length + self.errors + self.reps;
        (points.saturating_mul(self.night_percent) / 100).min(100)
    }
}

impl Counters {
    fn count(&mut self, what: What) {
        match what {
            What::Command { characters, .. } => {
                self.commands += 1.0;
                self.characters += characters.min(200) as f64;
            }
            What::Turn => self.turns += 1.0,
            What::Error => self.errors += 1.0,
            What::Rep => self.reps += 1.0,
            What::Touch | What::Here | What::Work | What::Reset => {}
        }
    }
}

impl Day {
    fn waking(at: Stamp, last_date: i64) -> Self {
        let (date, time) = (date_at(at).max(last_date), at.unix);
        Self { date, woke: time, began: time, last_event: time, ..Self::default() }
    }

    /// The day that has taken this one's place by `at`.
    fn next(&self, at: Stamp, gap: Seconds) -> Option<Self> {
        let has_run_out = at.unix - self.began >= DAY;
        if gap >= SLEEP && (has_run_out || date_at(at) > self.date) {
            return Some(Self::waking(at, self.date));
        }
        has_run_out.then(|| Self {
            date: date_at(at).max(self.date + 1),
            began: at.unix,
            facts: Vec::new(),
            counts: Counters::default(),
            peak: 0,
            ..*self
        })
    }

    fn gap_to_a_look(&self, now: UnixTime) -> Seconds {
        (now - self.last_event - self.typed_into_for.min(HOUR)).max(0)
    }

    fn gap_to_an_event(&self, now: UnixTime) -> Seconds {
        let since = now - self.last_event;
        if since > self.typed_into_for { self.gap_to_a_look(now) } else { since }
    }
}
