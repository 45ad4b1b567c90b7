//! What docs/score.md has a day take from the days before it.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use super::Model;
use crate::sim::audit::ledger::{Fact, FactKind};
use crate::time::{Seconds, UnixTime};

/// What happened on one date. A reset leaves it alone.
#[derive(Clone, Default)]
pub struct DayRecord {
    /// A day that is known only by its peak has no first moment.
    pub first: Option<UnixTime>,
    pub last: Option<UnixTime>,
    pub active: Seconds,
    pub late: Seconds,
    pub call_minutes: i64,
    pub longest: Seconds,
    pub breaks: i64,
    pub commands: i64,
    pub turns: i64,
    pub errors: i64,
    pub peak: i64,
    /// The peak so far and the raw score, at each active moment.
    pub raws: Vec<(i64, i64)>,
    pub busy_hours: BTreeSet<UnixTime>,
    /// The hours of the clock that hold an active moment.
    pub hours: BTreeSet<usize>,
    rests_on_imports: bool,
    was_seen_first_hand: bool,
}

impl DayRecord {
    pub fn is_estimate(&self) -> bool {
        self.rests_on_imports && !self.was_seen_first_hand
    }

    pub(super) fn note(&mut self, sign: &Fact, is_at_work: bool) {
        match sign.kind {
            FactKind::Imported { .. } => self.rests_on_imports |= is_at_work,
            _ => self.was_seen_first_hand |= sign.session.is_none(),
        }
    }

    pub(super) fn count(&mut self, sign: &Fact) {
        let is_command = matches!(sign.kind, FactKind::Command { .. } | FactKind::Imported { .. });
        self.commands += i64::from(is_command);
        self.call_minutes += i64::from(sign.kind == FactKind::Call);
        self.turns += i64::from(sign.kind == FactKind::Turn);
        self.errors += i64::from(sign.kind == FactKind::Error);
        if is_command || sign.kind == FactKind::Turn {
            self.busy_hours.insert(sign.at.start_of_hour());
        }
    }
}

/// The records by date.
pub type DayRecords = BTreeMap<i64, DayRecord>;

#[derive(Clone, Copy, Default)]
pub struct Habits {
    /// The weights of actions and of errors, in that order.
    pub pace_weights: [f64; 2],
    /// The body clock's offset, in whole hours.
    pub offset: i64,
}

pub struct Verdict {
    pub weekly_hours: i64,
    pub debt: i64,
    pub score: i64,
    pub nights: i64,
    pub kss: i64,
}

/// Lists the days that are still remembered, the latest first.
fn remembered(
    records: &DayRecords,
    date: i64,
) -> impl DoubleEndedIterator<Item = (&i64, &DayRecord)> {
    records.range(date - 64..date).rev()
}

impl Model {
    pub fn habits(&self, records: &DayRecords, date: i64) -> Habits {
        let days = remembered(records, date).map(|(_, record)| record);
        let busy: Vec<&DayRecord> =
            days.filter(|record| !record.busy_hours.is_empty()).take(10).collect();
        let busy_hours = busy.iter().map(|record| record.busy_hours.len()).sum::<usize>() as f64;
        let actions: i64 = busy.iter().map(|record| record.commands + record.turns).sum();
        let errors: i64 = busy.iter().map(|record| record.errors).sum();
        let points = [actions as f64 / 2.0, errors as f64 * 3.0];
        let pace_weights = if self.textbook {
            [1.0, 1.0]
        } else if busy_hours < 4.0 {
            [2.0 / 15.0, 1.0]
        } else {
            points.map(|points| (2.0 * busy_hours / points).min(1.0))
        };
        Habits {
            pace_weights,
            offset: self.body_clock_offset.unwrap_or_else(|| body_clock_offset(records, date)),
        }
    }

    pub fn verdict(
        &self,
        records: &DayRecords,
        date: i64,
        peak: i64,
        raw: i64,
        now: UnixTime,
    ) -> Verdict {
        let earlier: Vec<_> = remembered(records, date).take(10).collect();
        let carried = earlier.iter().map(|&(&then, day)| {
            let next_began =
                records.range(then + 1..=date).find_map(|(_, record)| record.first).unwrap_or(now);
            let minutes_off = day.last.map_or(0, |last| (next_began - last) / 60);
            let relief = if self.textbook { 0 } else { ((minutes_off - 300) / 4).clamp(0, 80) };
            (day.peak - relief).max(0) / 2_i64.pow((date - then).min(10) as u32)
        });
        let weekly_hours =
            records.range(date - 14..date).map(|(_, record)| record.active).sum::<i64>() / 7200;
        let over =
            if self.textbook || self.week_hours == 0 { 0 } else { weekly_hours - self.week_hours };
        let debt = carried.max().unwrap_or(0).max(over).min(self.debt_max);

        let nights_before = (1..=64)
            .take_while(|ago| records.get(&(date - ago)).is_some_and(|record| record.peak > 90));
        let nights = nights_before.count() as i64 + i64::from(peak > 90);
        let known = earlier.len() as i64;
        let total: i64 = earlier.iter().map(|(_, record)| record.peak).sum();
        let is_usual =
            known > 0 && raw * known <= total && nights < 2 && over < 15 && !self.dead_absolute;
        let score = (raw + debt).min(if is_usual { 90 } else { 100 });
        let kss = match score {
            ..=20 => 1,
            21..=45 => 3,
            46..=70 => 5,
            71..=90 => 7,
            _ => 9,
        };
        Verdict { weekly_hours, debt, score, nights, kss }
    }
}

fn body_clock_offset(records: &DayRecords, date: i64) -> i64 {
    let mut counters = [0.0_f64; 24];
    let mut last_date = None;
    for (&then, day) in remembered(records, date).rev() {
        let days_passed = then - last_date.unwrap_or(then);
        last_date = Some(then);
        for _ in 0..days_passed.min(7) {
            counters = counters.map(|count| (count * 15.0 / 16.0).floor());
        }
        for &hour in &day.hours {
            counters[hour] += 16.0;
        }
    }
    let x = sum_along(&counters, libm::cos);
    let y = sum_along(&counters, libm::sin);
    let total: f64 = counters.iter().sum();
    if total < 640.0 || !(0.15..=0.9).contains(&(libm::hypot(x, y) / total)) {
        return 0;
    }
    let centre_minute = (libm::round(libm::atan2(y, x) / TAU * 1440.0) as i64).rem_euclid(1440);
    let minutes_late = centre_minute - (14 * 60 + 30);
    minutes_late.signum() * ((minutes_late.abs() + 29) / 60)
}

/// Sets the hours' counters round a circle, and adds them up along one axis.
fn sum_along(counters: &[f64; 24], axis: fn(f64) -> f64) -> f64 {
    let angles = (0..24).map(|hour| f64::from(hour) * TAU / 24.0);
    counters.iter().zip(angles).map(|(count, angle)| count * axis(angle)).sum()
}
