//! Goes through the agenda, and adds each item to its day.

use super::agenda::{Item, agenda};
use super::day::{Counters, Day};
use super::habits::DayRecords;
use super::hours::Hours;
use super::signs::Sifted;
use super::{Days, Model};
use crate::sim::audit::ledger::{Fact, FactKind, Ledger};
use crate::time::{DAY, HOUR, MINUTE, Stamp, UnixTime};

struct Walk<'a> {
    model: &'a Model,
    sifted: &'a Sifted,
    hours: &'a Hours,
    latest: Option<Day>,
    work_offset: i32,
    screen_offset: i32,
    days: Days,
}

impl Model {
    /// Works out the days up to `now`, which is by the machine's clock.
    pub fn days(&self, ledger: &Ledger, now: Stamp) -> Days {
        let sifted = Sifted::of(&ledger.facts_until(now.unix));
        let claims = ledger.claims.spans_begun_by(now.unix);
        let hours = self.hours(&sifted, &claims);
        let mut records = DayRecords::new();
        for (&date, &peak) in &ledger.peaks {
            if !hours.struck.holds_with_ends(date * DAY) {
                records.entry(date).or_default().peak = peak;
            }
        }
        let now = sifted.placed(now, ledger.is_remote);
        let mut walk = Walk {
            model: self,
            sifted: &sifted,
            hours: &hours,
            latest: None,
            work_offset: 0,
            screen_offset: 0,
            days: Days { now, records, ..Days::default() },
        };
        let mut items = agenda(&sifted, &claims, &hours).into_iter().peekable();
        while let Some((time, item)) = items.next_if(|(time, _)| *time <= now.unix - 10 * MINUTE) {
            walk.take(time, item);
        }
        walk.days.ten_minutes_ago = walk.latest.clone();
        for (time, item) in items.take_while(|(time, _)| *time <= now.unix) {
            walk.take(time, item);
        }

        walk.latest.take_if(|day| day.is_forgotten_by(now.unix));
        walk.days.idle_seconds = walk.latest.as_ref().map_or(0, |day| day.gap_to_look(now.unix));
        Days { today: walk.take_day_at(now), ..walk.days }
    }
}

impl Walk<'_> {
    fn take(&mut self, time: UnixTime, item: Item) {
        match item {
            Item::Zone(utc_offset) => self.work_offset = utc_offset,
            Item::Facts(facts) => self.take_facts(time, facts),
            Item::Work => self.take_work(time),
            Item::RestBegins => {
                if let Some(day) = &mut self.latest {
                    day.typed_into_for = day.typed_into_for.min(time - day.last_active);
                }
            }
            Item::Uncounted(seconds) => {
                let at = Stamp { unix: time, utc_offset: self.screen_offset };
                let date = match &self.latest {
                    Some(day) => day.next(at).map_or(day.date, |next| next.date),
                    None => Day::first(at).date,
                };
                *self.days.uncounted.entry(date).or_default() += seconds;
            }
        }
    }

    fn take_facts(&mut self, time: UnixTime, facts: &[Fact]) {
        let signs: Vec<Fact> = facts.iter().filter(|fact| fact.kind.is_sign()).copied().collect();
        if let Some(at) = signs.iter().map(|sign| sign.at).max() {
            self.work_offset = at.utc_offset;
            self.screen_offset = at.utc_offset;
            if !self.hours.struck.holds_with_ends(time) {
                self.add_active_moment(at, &signs);
            }
        }
        if let Some(here) = facts.iter().find(|fact| fact.kind == FactKind::Here) {
            self.screen_offset = here.at.utc_offset;
        }
        if facts.iter().any(Fact::is_reset) {
            if self.hours.work.holds(time - 1) {
                self.take_work(time);
            }
            if let Some(day) = &mut self.latest {
                day.load = Counters::default();
                day.counts = Counters::default();
                day.reset_at = Some(time);
            }
        }
    }

    fn take_work(&mut self, time: UnixTime) {
        if self.latest.as_ref().is_none_or(|day| day.last_active < time) {
            self.add_active_moment(Stamp { unix: time, utc_offset: self.work_offset }, &[]);
        }
    }

    /// Takes out the latest day, or makes the one that has followed it by then.
    fn take_day_at(&mut self, at: Stamp) -> Day {
        let next = match self.latest.take() {
            None => Day::first(at),
            Some(day) => {
                let Some(next) = day.next(at) else { return day };
                self.days.earlier.push(day);
                next
            }
        };
        Day { habits: self.model.habits(&self.days.records, next.date), ..next }
    }

    fn add_active_moment(&mut self, at: Stamp, signs: &[Fact]) {
        self.latest.take_if(|day| day.is_forgotten_by(at.unix));
        let mut day = self.take_day_at(at);
        let record = self.days.records.entry(day.date).or_default();

        let is_work = self.hours.work.holds(at.unix - 1);
        let worked = if is_work { at.unix - day.last_active } else { 0 };
        let gap = if is_work { 0 } else { day.gap_to_active_moment(at.unix) };
        if gap > self.model.idle_threshold {
            day.load = day.load.faded(self.model.left_after(gap));
            day.stretch = 0;
            record.breaks += i64::from(record.first.is_some());
            self.days.last_return = Some(at.unix);
        }
        day.load.work(worked);
        day.counts.work(worked);
        day.stretch += worked;
        record.active += worked;
        record.late += (at.unix - self.model.stop_of(&day, at)).clamp(0, worked);
        record.longest = record.longest.max(day.stretch.min(record.active));

        for sign in signs {
            record.note(sign, self.hours.work.holds_with_ends(at.unix));
            if !self.sifted.is_copy(sign) {
                day.load.count(sign.kind);
                day.counts.count(sign.kind);
                record.count(sign);
            }
            if sign.kind.is_human() {
                self.days.human_until = self.days.human_until.max(sign.busy_until());
            }
        }
        day.load.reps = day.load.reps.min(5.0);
        day.ran_for = if let [only] = signs { only.busy_until() - at.unix } else { 0 };
        day.typed_into_for = day.ran_for;
        day.last_active = at.unix;

        let raw = self.model.terms(&day.load, day.habits, at).raw();
        day.peak = day.peak.max(raw);
        record.peak = record.peak.max(day.peak);
        record.first.get_or_insert(at.unix);
        record.last = Some(at.unix);
        record.hours.insert(at.hour());
        record.raws.push((day.peak, raw));
        self.latest = Some(day);
    }
}

impl Model {
    /// Says when the day's work becomes late, by the clock of `at`.
    fn stop_of(&self, day: &Day, at: Stamp) -> UnixTime {
        let stop = day.date * DAY + self.stop_at - i64::from(at.utc_offset);
        let is_next_morning =
            self.stop_at < 4 * HOUR || self.stop_at < 12 * HOUR && day.began > stop;
        stop + if is_next_morning { DAY } else { 0 }
    }
}
