//! The record of days. It states, and does not judge.

mod html;
mod page;
mod row;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

pub use self::row::Row;
use crate::fatigue::{SLOTS_A_DAY, Score};
use crate::store::Store;
use crate::time::{Day, Seconds};

/// A day of the calendar, from its turn: the score in each slot in which somebody was there.
type Strip = [Option<Score>; SLOTS_A_DAY as usize];

#[derive(Serialize)]
pub struct Days {
    /// Oldest first, and today last.
    days: Vec<Row>,
    #[serde(skip)]
    strips: BTreeMap<Day, Strip>,
    /// By their Mondays. They are whole, however few days were asked for.
    #[serde(skip)]
    weeks: BTreeMap<Day, Week>,
    #[serde(skip)]
    stop_at: Option<Seconds>,
}

#[derive(Clone, Copy, Default)]
struct Week {
    days: u32,
    active_minutes: u32,
    late_minutes: u32,
    call_minutes: u32,
    longest_stretch_minutes: u32,
    peak: Score,
}

impl Days {
    /// The last `count` days, or as many as there have been since the first that is known.
    pub fn load(store: &Store, count: u32) -> Result<Self> {
        let look = store.load().strict()?;
        let today = look.reading().day;
        let asked = today.plus(1 - count as i32);
        // Whole weeks, and the evening before them.
        let from = asked.monday().min(today.monday().plus(-7));
        let known = store.days(&look, from.plus(-1), today)?;
        let has_earlier = store.dates()?.first().is_some_and(|&date| date < from.plus(-2));
        let first_known = known.keys().next().copied().unwrap_or(today);
        let first = if has_earlier { asked } else { asked.max(first_known) };

        let this_week = today.monday();
        let mut weeks =
            BTreeMap::from([Day(this_week.0 - 7), this_week].map(|it| (it, Week::default())));
        let row = |date| Row::of(date, known.get(&date), date == today);
        let mut days: Vec<Row> =
            first.monday().min(this_week.plus(-7)).through(today).map(row).collect();
        days.iter().for_each(|row| weeks.entry(row.date.monday()).or_default().add(row));
        days.retain(|row| row.date >= first);

        // Work after the turn of the day is drawn where the clock puts it, on the next day's strip.
        let mut strips = BTreeMap::new();
        for day in known.range(first.plus(-1)..).map(|(_, day)| day) {
            for (slot, score) in day.curve.points() {
                let date = day.date.plus(slot.div_euclid(SLOTS_A_DAY));
                let strip: &mut Strip = strips.entry(date).or_insert([None; _]);
                let cell = &mut strip[slot.rem_euclid(SLOTS_A_DAY) as usize];
                *cell = Some(score).max(*cell);
            }
        }
        Ok(Self { days, strips, weeks, stop_at: look.fold.rules.stop_at })
    }

    pub fn csv(&self) -> String {
        Row::COLUMNS.join(",") + "\n" + &self.days.iter().map(Row::csv).collect::<String>()
    }

    fn strip(&self, date: Day) -> Strip {
        self.strips.get(&date).copied().unwrap_or([None; _])
    }
}

impl Week {
    fn add(&mut self, row: &Row) {
        self.days += u32::from(row.is_a_day_at_work);
        self.call_minutes += row.call_minutes.unwrap_or(0);
        self.late_minutes += row.late_minutes.unwrap_or(0);
        self.active_minutes += row.active_minutes.unwrap_or(0);
        self.longest_stretch_minutes =
            self.longest_stretch_minutes.max(row.longest_stretch_minutes.unwrap_or(0));
        self.peak = self.peak.max(row.peak.unwrap_or(0));
    }
}

/// As `45m` or `7h05m`.
fn hours(minutes: u32) -> String {
    match minutes / 60 {
        0 => format!("{minutes}m"),
        hours => format!("{hours}h{:02}m", minutes % 60),
    }
}
