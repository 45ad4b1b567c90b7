//! docs/score.md, worked out the slow way: from the ledger's first fact each time, with none of the
//! program's code or files. Its numbers are written out again here on purpose.

use std::collections::BTreeMap;

use super::habits::{DayRecord, DayRecords, Habits};
use super::ledger::{Fact, FactKind, Ledger};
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
    pub week_hours: i64,
    /// In seconds from midnight.
    pub stop_at: Seconds,
    pub dead_absolute: bool,
    /// None if it is learned.
    pub body_clock_offset: Option<i64>,
    pub textbook: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Counters {
    /// The seconds of work. In a load, they are what rest has left of them.
    pub seconds: f64,
    total_seconds: f64,
    pub commands: f64,
    pub characters: f64,
    pub turns: f64,
    pub errors: f64,
    pub reps: f64,
}

#[derive(Clone, Default)]
pub struct Day {
    pub date: i64,
    began: UnixTime,
    habits: Habits,
    /// The facts that counted, oldest first.
    pub facts: Vec<Fact>,
    pub counts: Counters,
    pub peak: i64,
    load: Counters,
    last_event: UnixTime,
    last_sign_of_work: UnixTime,
    /// The gaps since the last active moment.
    gaps: Vec<Gap>,
    /// How long the last event was typed into, if it was alone in its second.
    typed_into_for: Seconds,
    ran_for: Seconds,
    /// Active time since the last break.
    stretch: Seconds,
    /// Whether a reset or a rest has come since the last event.
    was_interrupted: bool,
}

#[derive(Clone, Copy)]
struct Gap {
    is_a_break: bool,
    /// The time at the screen in this gap, if the gap is no break.
    seconds: Seconds,
    late: Seconds,
    /// What later breaks have left of those seconds.
    weight: f64,
}

/// The days up to an instant.
pub struct Days {
    pub earlier: Vec<Day>,
    /// It has no facts if the last day has ended and nothing has happened since.
    pub today: Day,
    pub idle_seconds: Seconds,
    pub records: DayRecords,
}

pub struct Terms {
    pub time: i64,
    pub actions: i64,
    pub length: i64,
    pub errors: i64,
    pub reps: i64,
    pub night_percent: i64,
}

/// The date that the wall clock showed so many hours earlier.
fn date_at(at: Stamp, hours: i64) -> i64 {
    (at.unix + i64::from(at.utc_offset) - hours * HOUR).div_euclid(DAY)
}

impl Model {
    pub fn days(&self, ledger: &Ledger, now: Stamp) -> Days {
        let by_its_peak =
            |(&date, &peak): (&i64, &i64)| (date, DayRecord { peak, ..DayRecord::default() });
        let mut records: DayRecords = ledger.peaks.iter().map(by_its_peak).collect();
        let (mut earlier, mut day) = (Vec::new(), None::<Day>);
        let mut last_human: BTreeMap<u64, UnixTime> = BTreeMap::new();
        let all = ledger.facts_until(now.unix);
        let interrupts = |fact: &Fact| matches!(fact.what, FactKind::Reset | FactKind::Rest);
        let seconds = all.chunk_by(|a, b| a.at.unix == b.at.unix);
        for facts in seconds.flat_map(|it| it.split_inclusive(interrupts)) {
            let at = facts[0].at;
            let humans = facts.iter().filter(|fact| fact.what.is_human());
            last_human.extend(humans.filter_map(|fact| Some((fact.session?, at.unix))));
            let is_watched =
                |session: u64| last_human.get(&session).is_some_and(|it| at.unix - it <= ATTENTION);
            let mut counted: Vec<Fact> = Vec::new();
            for fact in
                facts.iter().filter(|it| !interrupts(it) && it.session.is_none_or(is_watched))
            {
                if counted.iter().all(|it| it.serial != fact.serial) {
                    counted.push(*fact);
                }
            }
            day.take_if(|day| day.is_forgotten_by(at));
            let has_a_sign = counted.iter().any(|fact| fact.what != FactKind::Here);
            let since_work = day.as_ref().map_or(DAY, |day| at.unix - day.last_sign_of_work);
            if !has_a_sign && since_work > 2 * HOUR {
                let latest = day.as_ref().filter(|_| !counted.is_empty());
                latest.map(|day| records.entry(day.date).or_default().hours.insert(at.hour()));
            } else if !counted.is_empty() {
                let gap = day.as_ref().map_or(0, |day| day.gap_to_an_event(at.unix));
                let mut today = match day {
                    Some(day) if !has_a_sign && since_work > 30 * MINUTE => day,
                    day => self.day_at(at, gap, day, &mut earlier, &records),
                };
                let record = records.entry(today.date).or_default();
                self.add(&mut today, record, &counted);
                day = Some(today);
            }
            if let (Some(last), Some(day)) = (facts.last().filter(|it| interrupts(it)), &mut day) {
                day.interrupt(last);
            }
        }

        day.take_if(|day| day.is_forgotten_by(now));
        let idle_seconds = day.as_ref().map_or(0, |day| day.gap_to_a_look(now.unix));
        let today = self.day_at(now, idle_seconds, day, &mut earlier, &records);
        Days { earlier, today, idle_seconds, records }
    }

    pub fn terms_now(&self, days: &Days, now: Stamp) -> Terms {
        self.terms(
            &days.today.load.faded(self.left_after(days.idle_seconds)),
            days.today.habits,
            now,
        )
    }

    /// The latest day, or the one that has taken its place after this gap.
    fn day_at(
        &self,
        at: Stamp,
        gap: Seconds,
        latest: Option<Day>,
        earlier: &mut Vec<Day>,
        records: &DayRecords,
    ) -> Day {
        let next = match latest {
            None => Day::waking(at, date_at(at, 2)),
            Some(day) => {
                let Some(next) = day.next(at, gap) else { return day };
                earlier.push(day);
                next
            }
        };
        Day { habits: self.habits(records, next.date), ..next }
    }

    /// Adds the facts of one second to the day.
    fn add(&self, day: &mut Day, record: &mut DayRecord, facts: &[Fact]) {
        let at = facts[0].at;
        let gap = day.gap_to_an_event(at.unix);
        let since_work = at.unix - day.last_sign_of_work;
        if since_work > 2 * HOUR {
            day.gaps.retain(|gap| gap.is_a_break);
        }
        let left = self.left_after(gap);
        day.load = day.load.faded(left);
        day.gaps.iter_mut().for_each(|earlier| earlier.weight *= left);
        let is_a_break = gap > self.idle_threshold;
        let seconds = if is_a_break || day.was_interrupted { 0 } else { gap };
        let late = (at.unix - self.stop_of(day, at)).clamp(0, seconds);
        day.gaps.push(Gap { is_a_break, seconds, late, weight: seconds as f64 });
        for counters in [&mut day.load, &mut day.counts] {
            facts.iter().for_each(|fact| counters.count(fact.what));
        }
        day.load.reps = day.load.reps.min(5.0);
        day.ran_for = if let [only] = facts { only.busy_until() - at.unix } else { 0 };
        (day.last_event, day.typed_into_for, day.was_interrupted) = (at.unix, day.ran_for, false);
        day.facts.extend(facts);

        let has_a_sign = facts.iter().any(|fact| fact.what != FactKind::Here);
        day.last_sign_of_work = if has_a_sign { at.unix } else { day.last_sign_of_work };
        if has_a_sign || since_work <= 30 * MINUTE {
            day.count_the_gaps(record);
            day.peak = day.peak.max(self.terms(&day.load, day.habits, at).raw());
            (record.first, record.last) = (record.first.or(Some(at.unix)), Some(at.unix));
            record.peak = record.peak.max(day.peak);
        }
        for Fact { what, .. } in facts {
            let is_a_command = matches!(what, FactKind::Command { .. });
            record.commands += i64::from(is_a_command);
            record.call_minutes += i64::from(*what == FactKind::Call);
            record.turns += i64::from(*what == FactKind::Turn);
            record.errors += i64::from(*what == FactKind::Error);
            record
                .busy_hours
                .extend((is_a_command || *what == FactKind::Turn).then(|| at.start_of_the_hour()));
            record.hours.extend(what.is_human().then(|| at.hour()));
        }
    }

    fn left_after(&self, gap: Seconds) -> f64 {
        if gap <= self.idle_threshold || self.half_life == 0 {
            return 1.0;
        }
        libm::pow(0.5, (gap - self.idle_threshold) as f64 / self.half_life as f64)
    }

    /// When the day's work becomes late, by the clock of `at`.
    fn stop_of(&self, day: &Day, at: Stamp) -> UnixTime {
        let stop = day.date * DAY + self.stop_at - i64::from(at.utc_offset);
        let is_next_morning =
            self.stop_at < 4 * HOUR || self.stop_at < 12 * HOUR && day.began > stop;
        stop + if is_next_morning { DAY } else { 0 }
    }

    fn terms(&self, load: &Counters, habits: Habits, at: Stamp) -> Terms {
        // A number that is whole on paper may fall just short of that in floating point.
        let whole = |value: f64| (value + 1e-9) as i64;
        let local_hour = (at.unix + i64::from(at.utc_offset)).div_euclid(HOUR);
        let curve = match (local_hour - habits.offset).rem_euclid(24) {
            0..=1 => 25,
            2..=4 => 50,
            5..=6 => 40,
            7 | 13..=15 | 23 => 15,
            16 | 22 => 5,
            _ => 0,
        };
        let [of_actions, of_errors] = habits.shares;
        let minutes = whole((3.0 * load.seconds + load.total_seconds) / 4.0 / 60.0);
        Terms {
            time: minutes * 130 / (minutes + 240),
            actions: whole((load.commands + load.turns) / 2.0 * of_actions)
                .min(habits.most_for_actions),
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
    fn faded(self, left: f64) -> Self {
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

    fn count(&mut self, what: FactKind) {
        match what {
            FactKind::Command { characters, .. } => {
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
            | FactKind::Reset
            | FactKind::Rest => {}
        }
    }
}

impl Day {
    fn waking(at: Stamp, date: i64) -> Self {
        let time = at.unix;
        Self { date, began: time, last_event: time, last_sign_of_work: time, ..Self::default() }
    }

    /// The day that has taken this one's place by `at`.
    fn next(&self, at: Stamp, gap: Seconds) -> Option<Self> {
        let has_run_out = at.unix - self.began >= DAY;
        let has_slept =
            gap >= 8 * HOUR || gap >= SLEEP && (has_run_out || date_at(at, 4) > self.date);
        let date = date_at(at, if gap >= 8 * HOUR { 2 } else { 4 });
        if has_slept && date > self.date {
            return Some(Self::waking(at, date));
        }
        if has_slept {
            let night = Gap { is_a_break: true, seconds: 0, late: 0, weight: 0.0 };
            let gaps =
                self.gaps.iter().copied().filter(|it| it.is_a_break).chain([night]).collect();
            return Some(Self {
                counts: self.counts,
                peak: self.peak,
                gaps,
                ..Self::waking(at, self.date)
            });
        }
        has_run_out.then(|| Self {
            date: date.max(self.date + 1),
            began: at.unix,
            facts: Vec::new(),
            counts: Counters::default(),
            peak: 0,
            ..self.clone()
        })
    }

    /// At an active moment, the time since the last one is work.
    fn count_the_gaps(&mut self, record: &mut DayRecord) {
        let mut longest = 0;
        for gap in self.gaps.drain(..) {
            self.load.seconds += gap.weight;
            self.load.total_seconds += gap.seconds as f64;
            self.counts.seconds += gap.seconds as f64;
            record.breaks += i64::from(gap.is_a_break && record.first.is_some());
            record.active += gap.seconds;
            record.late += gap.late;
            longest = longest.max(self.stretch + gap.seconds);
            self.stretch = if gap.is_a_break { 0 } else { self.stretch + gap.seconds };
        }
        record.longest = record.longest.max(longest.min(record.active));
    }

    fn is_forgotten_by(&self, at: Stamp) -> bool {
        at.unix - self.last_event > 64 * DAY
    }

    fn interrupt(&mut self, fact: &Fact) {
        self.was_interrupted = true;
        match fact.what {
            FactKind::Reset => {
                (self.load, self.counts) = Default::default();
                self.gaps.retain(|gap| gap.is_a_break);
            }
            _ => self.typed_into_for = self.typed_into_for.min(fact.at.unix - self.last_event),
        }
    }

    fn gap_to_a_look(&self, now: UnixTime) -> Seconds {
        (now - self.last_event - self.typed_into_for.min(HOUR)).max(0)
    }

    fn gap_to_an_event(&self, now: UnixTime) -> Seconds {
        let since = now - self.last_event;
        if since > self.ran_for { self.gap_to_a_look(now) } else { since }
    }
}
