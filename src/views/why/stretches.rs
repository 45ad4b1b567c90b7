//! The day's stretches of work, and its time at the screen that was not counted.

use std::ops::Range;

use serde::Serialize;

use crate::hours::{
    Calendar, Claim, Correction, Counts, Event, Happening, Hours, HoursRules, Kind, LivedZone,
    Step, Timesheet, WakingDay, standing,
};
use crate::journal::Journal;
use crate::replay::Entry;
use crate::text::counted;
use crate::time::{Day, MINUTE, Seconds, Stamp, UnixTime, span};

/// A day's zone and its beginning can go by events of this many dates before.
const DATES_BEFORE: i32 = 8;
/// By this many dates later in UTC, a day has ended and nothing can change its hours.
const DATES_AFTER: i32 = 4;

#[derive(Serialize)]
pub struct Stretch {
    pub from: Stamp,
    pub until: Stamp,
    pub minutes: u32,
    pub kind: StretchKind,
    /// What it rests on, or why it was not counted.
    pub facts: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StretchKind {
    Work,
    FarFromWork,
    StruckOut,
}

/// What the journal holds of the dates around a day, and what that comes to.
struct Surroundings {
    events: Vec<Event>,
    corrections: Vec<Correction>,
    hours: Hours,
    steps: Vec<Step>,
}

/// Lists the stretches of a date that last a minute or more, in order.
pub fn stretches(
    journal: &Journal,
    date: Day,
    rules: &HoursRules,
    zone: &LivedZone,
    now: UnixTime,
) -> Vec<Stretch> {
    let around = Surroundings::read(journal, date, rules, now);
    let mut stretches = around.work_on(date);
    for times in around.hours.stretches_far_from_work() {
        stretches.extend(around.part_on(date, times, zone).map(|ends| {
            Stretch::new(
                ends,
                StretchKind::FarFromWork,
                "not counted: too far from any work".into(),
            )
        }));
    }
    for times in around.hours.stretches_struck_out() {
        stretches.extend(around.part_on(date, times, zone).map(|ends| {
            Stretch::new(ends, StretchKind::StruckOut, "not counted: struck out by you".into())
        }));
    }
    stretches.retain(|stretch| stretch.minutes > 0);
    stretches.sort_by_key(|stretch| stretch.from.unix);
    stretches
}

impl Stretch {
    fn new([from, until]: [Stamp; 2], kind: StretchKind, facts: String) -> Self {
        Self { from, until, minutes: ((until.unix - from.unix) / MINUTE) as u32, kind, facts }
    }
}

impl Surroundings {
    /// Reads the dates around `date`. It passes over a file that cannot be read, as the score does.
    fn read(journal: &Journal, date: Day, rules: &HoursRules, now: UnixTime) -> Self {
        let until = now.min(date.plus(DATES_AFTER).start());
        let dates = date.plus(-DATES_BEFORE).through(Day::of(until));
        let mut timesheet = Timesheet::new(rules);
        let mut events = Vec::new();
        let mut corrections = Vec::new();
        for entry in dates.flat_map(|date| journal.entries_on(date).unwrap_or_default()) {
            events.extend(entry.event());
            corrections.extend(Entry::into_correction(entry));
        }
        events.iter().for_each(|&event| timesheet.add_event(event));
        corrections.iter().for_each(|correction| timesheet.add_correction(correction.clone()));

        let mut moments = Vec::new();
        timesheet.read_to(until, &mut moments);
        let hours = timesheet.hours();
        let mut steps = Vec::new();
        Calendar::default().walk_to(until, moments.into_iter(), &hours, &mut |happening| {
            if let Happening::Step(step) = happening {
                steps.push(step.clone());
            }
        });
        Self { events, corrections, hours, steps }
    }

    fn work_on(&self, date: Day) -> Vec<Stretch> {
        let first = self.steps.partition_point(|step| step.day.date < date);
        let end = self.steps.partition_point(|step| step.day.date <= date);
        let mut stretches = Vec::new();
        // A reset can split one second's signs into two steps, with no work between them.
        for steps in self.steps[first..end]
            .chunk_by(|step, next| next.worked_seconds > 0 || next.at.unix == step.at.unix)
        {
            // Work that runs on from the day before begins ahead of this day's first step.
            let Step { at, worked_seconds, .. } = steps[0];
            let from = Stamp { unix: at.unix - Seconds::from(worked_seconds), ..at };
            let until = steps[steps.len() - 1].at;
            let facts = self.grounds(from.unix..until.unix, steps).join(", ");
            stretches.push(Stretch::new([from, until], StretchKind::Work, facts));
        }
        stretches
    }

    /// Names what a stretch of work rests on.
    fn grounds(&self, times: Range<UnixTime>, steps: &[Step]) -> Vec<String> {
        let mut counts = Counts::default();
        steps.iter().for_each(|step| counts.add(&step.actions.counts));
        let events = self.events.iter().filter(|event| times.contains(&event.at.unix));
        let kinds: Vec<Kind> = events.map(|event| event.kind).collect();
        let has_agent = kinds.iter().any(|kind| matches!(kind, Kind::Session { .. }));
        let was_added = standing(&self.corrections).iter().any(|line| {
            let overlaps = line.at.unix < times.end && times.start < line.end();
            overlaps && matches!(line.claim, Claim::Worked(_))
        });
        let call_seconds = Seconds::from(counts.call_minutes) * MINUTE;
        let grounds = [
            (was_added, "added by you".into()),
            (counts.commands > 0, counted(counts.commands, "command")),
            (counts.turns > 0, counted(counts.turns, "agent prompt")),
            (counts.turns == 0 && has_agent, "an agent's session".into()),
            (call_seconds > 0, span(call_seconds.min(times.end - times.start)) + " in calls"),
            (counts.touches > 0, "typing".into()),
            (kinds.contains(&Kind::Here), "time at the screen".into()),
            (kinds.iter().any(|kind| kind.is_imported()), "from imported history".into()),
        ];
        let found: Vec<_> =
            grounds.into_iter().filter(|&(applies, _)| applies).map(|(_, words)| words).collect();
        if found.is_empty() { vec!["a pause between signs of work".into()] } else { found }
    }

    /// Gives the ends of the part of some uncounted time that belongs to `date`, if any does.
    ///
    /// Each minute is dated by its end, as it is for the day's total.
    fn part_on(&self, date: Day, times: Range<UnixTime>, zone: &LivedZone) -> Option<[Stamp; 2]> {
        let whole_minutes = (times.start / MINUTE + 1..).map(|minute| minute * MINUTE);
        let marks = whole_minutes.take_while(|&time| time < times.end).chain([times.end]);
        let mut marks = marks.filter(|&time| self.date_at(zone.stamp(time)) == date).peekable();
        let from = times.start.max((marks.peek()? - 1) / MINUTE * MINUTE);
        Some([zone.stamp(from), zone.stamp(marks.last()?)])
    }

    fn date_at(&self, at: Stamp) -> Day {
        let earlier = &self.steps[..self.steps.partition_point(|step| step.at.unix <= at.unix)];
        earlier.last().map_or(WakingDay::first(at), |step| step.day.as_of(at)).date
    }
}
