//! The record of any run of days, however long ago.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::progress::Progress;
use super::replaying::DATES_REPLAYED;
use super::{CurrentState, Journal};
use crate::fatigue::{DAYS_COMPARED, DaySummary, Fold};
use crate::hours::{Calendar, DayNotes, LivedZone, MEMORY_DAYS};
use crate::replay::{Outcome, Replay};
use crate::time::{DAY_TURNS_AT, Day, Stamp, UnixTime};

/// A day has ended by this many dates later in UTC, whatever its zone and however long it ran.
const DATES_A_DAY_CAN_LAST: i32 = 3;
/// The person's date can be this many dates ahead of the one in UTC, or behind it.
const DATES_FROM_UTC: i32 = 1;

#[derive(Default)]
pub struct KnownDays {
    /// Only a day with work, or with a sign of it, has one of these.
    pub summaries: BTreeMap<Day, DaySummary>,
    notes: BTreeMap<Day, DayNotes>,
}

impl KnownDays {
    pub fn notes_on(&self, date: Day) -> DayNotes {
        self.notes.get(&date).copied().unwrap_or_default()
    }

    /// Gives the zones that these days were lived in, as `canary days` shows them.
    pub fn lived_zone<'a>(&self, state: &'a CurrentState) -> LivedZone<'a> {
        let ends = self.summaries.values().filter_map(DaySummary::first_and_last).flatten();
        LivedZone::new(&state.zone, ends.chain([state.now]).collect())
    }

    /// Finds when a date begins. A night's work goes with the evening before, however late it ran,
    /// and an early start with its own day. That needs the date before it to be known too.
    pub fn beginning_of(&self, date: Day, state: &CurrentState) -> Stamp {
        let zone = self.lived_zone(state);
        let mut time = zone.time_on(date, DAY_TURNS_AT).unix;
        if let Some(evening) = self.extent_of(date.plus(-1)) {
            time = time.max(evening.end() + 1);
        }
        if let Some(own) = self.extent_of(date) {
            time = time.min(*own.start());
        }
        zone.stamp(time)
    }

    /// Gives a day's first and last second, with that of the line that stands in for its events.
    pub fn extent_of(&self, date: Day) -> Option<RangeInclusive<UnixTime>> {
        let day = self.summaries.get(&date)?;
        let ends = day.first_and_last().into_iter().flatten().map(|at| at.unix);
        let times: Vec<UnixTime> = ends.chain(day.stored_at).collect();
        Some(*times.iter().min()?..=*times.iter().max()?)
    }

    /// Takes those of the wanted days that are in memory, in place of earlier accounts of them.
    fn take(&mut self, fold: &Fold, calendar: &Calendar, wanted: RangeInclusive<Day>) {
        for day in fold.days.all().into_iter().filter(|day| wanted.contains(&day.date)) {
            self.summaries.insert(day.date, day.into_owned());
        }
        for notes in calendar.notes().iter().filter(|notes| wanted.contains(&notes.date)) {
            self.notes.insert(notes.date, *notes);
        }
    }
}

impl Journal<'_> {
    /// Gives every day from `first` to `last` that is known. `state` has the recent ones already.
    ///
    /// Fails if a file that the older ones need cannot be read.
    pub fn days(&self, state: &CurrentState, first: Day, last: Day) -> Result<KnownDays> {
        let first_remembered = self.first_day_known_in_full(state);
        let mut days = KnownDays::default();
        if first < first_remembered {
            days = self.replay_days(first, last.min(first_remembered.plus(-1)))?;
        }
        days.take(&state.fold, &state.calendar, first.max(first_remembered)..=last);
        Ok(days)
    }

    /// Finds the first day that `state` knows as exactly as a replay would.
    ///
    /// A day's highest score goes by the peaks of the ten days before it, and the state has exact
    /// peaks only for the dates in memory. So the first ten days in memory do not count.
    fn first_day_known_in_full(&self, state: &CurrentState) -> Day {
        let earliest_today = Day::of(self.now).plus(-DATES_FROM_UTC);
        let latest_today = Day::of(self.now).plus(DATES_FROM_UTC);
        // Today is one of the dates in memory.
        let surely_in_memory = latest_today.plus(1 - MEMORY_DAYS);
        let days = state.fold.days.all();
        let mut remembered = days.iter().filter(|day| day.date >= surely_in_memory);
        // Today always comes from the state, so that every view agrees with the prompt.
        remembered.nth(DAYS_COMPARED).map_or(earliest_today, |day| day.date.min(earliest_today))
    }

    /// Replays the days from `first` to `last`. It uses no snapshot, since those are all recent.
    fn replay_days(&self, first: Day, last: Day) -> Result<KnownDays> {
        let all_ended = last.plus(DATES_A_DAY_CAN_LAST).next().start().min(self.now);
        // An event can change the hours before it, so reading goes further than scoring.
        let known_until = self.now.min(all_ended + self.rules.hours.reach());
        let needed = first.plus(-DATES_REPLAYED)..=Day::of(known_until);
        let mut dates = self.files.dates()?;
        dates.retain(|date| needed.contains(date));

        let mut days = KnownDays::default();
        let mut first_unfinished = first;
        let mut progress = Progress::new(Replay::new(&self.rules));
        progress
            .add_files(dates, &self.files, all_ended, &mut Fold::take, |progress, _| {
                // Days pass out of memory, so each is taken as soon as it has ended.
                let Outcome { fold, calendar } = &progress.replay.outcome;
                days.take(fold, calendar, first_unfinished..=last);
                let scored = Day::of(progress.replay.intake().timesheet.settled_through());
                first_unfinished = first.max(scored.plus(-DATES_A_DAY_CAN_LAST));
            })
            .expect("it was not resumed");
        progress.finish(known_until, all_ended, &mut Fold::take).expect("it was not resumed");
        if let Some(problem) = progress.problem {
            return Err(problem);
        }
        let Outcome { fold, calendar } = &progress.replay.outcome;
        days.take(fold, calendar, first_unfinished..=last);
        Ok(days)
    }
}
