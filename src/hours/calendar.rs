//! Walks through the hours and the moments in order, and gives each its zone and its day.

use serde::{Deserialize, Serialize};

use super::moment::{MomentKind, Signs};
use super::spans;
use super::stretches::{Mark, Use};
use super::{Actions, Happening, Hours, MEMORY_DAYS, Moment, Step, WakingDay};
use crate::time::{Day, Stamp, UnixTime, stamp_as_numbers};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calendar {
    /// The walk has taken in everything up to this second.
    walked_through: UnixTime,
    /// The day of the latest step.
    day: Option<WakingDay>,
    /// The latest sign, or start of a `worked`. Work is placed in its zone.
    #[serde(with = "stamp_as_numbers")]
    zone_set_at: Stamp,
    /// The offset of the latest sign or input. Time that is not work is dated by it.
    screen_offset: i32,
    last_input: Option<UnixTime>,
    /// The notes of the recent dates, oldest first.
    notes: Vec<DayNotes>,
}

/// What is known of a date's hours, apart from how many they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DayNotes {
    pub date: Day,
    pub far_from_work_seconds: u32,
    struck_out_seconds: u32,
    /// The minutes with input anywhere on the machine.
    pub input_minutes: u32,
    rests_on_imports: bool,
    /// The bird itself saw a command, a touch or a call.
    pub was_seen_first_hand: bool,
}

impl DayNotes {
    /// Gives the time at the screen that was not work.
    pub fn uncounted_minutes(&self) -> u32 {
        (self.far_from_work_seconds + self.struck_out_seconds) / 60
    }

    pub fn is_estimate(&self) -> bool {
        self.rests_on_imports && !self.was_seen_first_hand
    }
}

impl Default for Calendar {
    fn default() -> Self {
        Self {
            walked_through: -1,
            day: None,
            zone_set_at: Stamp { unix: -1, utc_offset: 0 },
            screen_offset: 0,
            last_input: None,
            notes: Vec::new(),
        }
    }
}

impl Calendar {
    pub fn walked_through(&self) -> UnixTime {
        self.walked_through
    }

    /// Gives the time of the latest input, whether or not that was work.
    pub fn last_input(&self) -> Option<UnixTime> {
        self.last_input
    }

    /// Lists the notes of the recent dates that have any, oldest first.
    pub fn notes(&self) -> &[DayNotes] {
        &self.notes
    }

    pub fn notes_on(&self, date: Day) -> DayNotes {
        self.notes.iter().rfind(|notes| notes.date == date).copied().unwrap_or_default()
    }

    /// Walks on to `time`, through the moments up to then, and shows `take` each happening.
    pub fn walk_to(
        &mut self,
        time: UnixTime,
        moments: impl Iterator<Item = Moment>,
        hours: &Hours,
        take: &mut dyn FnMut(&Happening),
    ) {
        let mut marks = hours.marks(self.walked_through, time).into_iter().peekable();
        let mut walk = Walk { calendar: self, hours, take };
        for moment in moments {
            while let Some(mark) = marks.next_if(|mark| mark.time < moment.at.unix) {
                walk.pass_mark(mark);
            }
            walk.pass_moment(moment);
        }
        for mark in marks {
            walk.pass_mark(mark);
        }
        self.walked_through = self.walked_through.max(time);
    }

    fn day_as_of(&self, at: Stamp) -> WakingDay {
        self.day.map_or(WakingDay::first(at), |day| day.as_of(at))
    }

    /// Finds or starts the notes of the date that it is at this time.
    fn notes_at(&mut self, at: Stamp) -> &mut DayNotes {
        let date = self.day_as_of(at).date;
        if self.notes.last().is_none_or(|latest| latest.date < date) {
            self.notes.retain(|notes| notes.date >= date.plus(-MEMORY_DAYS));
        }
        let index = self.notes.partition_point(|notes| notes.date < date);
        if self.notes.get(index).is_none_or(|notes| notes.date != date) {
            self.notes.insert(index, DayNotes { date, ..DayNotes::default() });
        }
        &mut self.notes[index]
    }
}

struct Walk<'a> {
    calendar: &'a mut Calendar,
    hours: &'a Hours,
    take: &'a mut dyn FnMut(&Happening),
}

impl Walk<'_> {
    fn pass_moment(&mut self, Moment { at, kind }: Moment) {
        match kind {
            MomentKind::WorkedBegins => self.calendar.zone_set_at = at,
            MomentKind::StruckOutSigns => self.move_to_zone_of(at),
            MomentKind::Signs(signs) => self.pass_signs(at, signs),
            MomentKind::Reset => {
                // The work up to this second belongs to the score that is being started over.
                if self.hours.work.contains(&(at.unix - 1)) {
                    self.pass_work(at.unix);
                }
                (self.take)(&Happening::Reset(at.unix));
            }
            MomentKind::Input => {
                self.calendar.screen_offset = at.utc_offset;
                self.calendar.last_input = Some(at.unix);
                self.calendar.notes_at(at).input_minutes += 1;
            }
            MomentKind::RestedBegins => (self.take)(&Happening::Left(at.unix)),
        }
    }

    fn pass_mark(&mut self, mark: Mark) {
        let at = Stamp { unix: mark.time, utc_offset: self.calendar.screen_offset };
        let seconds = mark.seconds as u32;
        match mark.used_for {
            Use::Work => self.pass_work(mark.time),
            Use::FarFromWork => self.calendar.notes_at(at).far_from_work_seconds += seconds,
            Use::StruckOut => self.calendar.notes_at(at).struck_out_seconds += seconds,
        }
    }

    fn pass_signs(&mut self, at: Stamp, signs: Signs) {
        self.move_to_zone_of(at);
        self.step(at, signs.actions);
        let notes = self.calendar.notes_at(at);
        notes.was_seen_first_hand |= signs.has_first_hand;
        notes.rests_on_imports |= signs.has_imported && spans::touches(&self.hours.work, at.unix);
    }

    /// Takes a step with no actions, unless a sign has made one in this second.
    fn pass_work(&mut self, time: UnixTime) {
        if self.calendar.day.is_some_and(|day| day.last_active == time) {
            return;
        }
        let zone = match self.hours.working_day_start(time) {
            Some(start) if start.unix > self.calendar.zone_set_at.unix => start,
            _ => self.calendar.zone_set_at,
        };
        self.step(Stamp { unix: time, ..zone }, Actions::default());
    }

    fn move_to_zone_of(&mut self, sign: Stamp) {
        self.calendar.zone_set_at = sign;
        self.calendar.screen_offset = sign.utc_offset;
    }

    fn step(&mut self, at: Stamp, actions: Actions) {
        let worked_seconds = match self.calendar.day {
            Some(day) if self.hours.work.contains(&(at.unix - 1)) => at.unix - day.last_active,
            _ => 0,
        };
        let day = WakingDay { last_active: at.unix, ..self.calendar.day_as_of(at) };
        self.calendar.day = Some(day);
        (self.take)(&Happening::Step(Step {
            at,
            day,
            worked_seconds: worked_seconds as u32,
            actions,
        }));
    }
}
