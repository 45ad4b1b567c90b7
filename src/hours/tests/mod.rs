//! The hours as a whole. Times are in seconds from the start of a Monday in UTC.

mod properties;
mod rule;
mod work_hours;

use super::*;
use crate::time::{DAY, Day, HOUR, MINUTE, Stamp};

const MONDAY: Day = Day(20_521);
const EVENING: i64 = 20 * HOUR;

#[derive(Clone, Debug)]
enum Line {
    Event(Event),
    Correction(Correction),
}

/// All that the hours say of a journal.
#[derive(Debug, PartialEq)]
struct Answer {
    hours: Hours,
    happenings: Vec<Happening>,
    notes: Vec<DayNotes>,
}

fn at(seconds: i64) -> Stamp {
    Stamp { unix: MONDAY.start() + seconds, utc_offset: 0 }
}

fn event(seconds: i64, kind: Kind) -> Line {
    Line::Event(Event::new(at(seconds), kind))
}

fn command(seconds: i64) -> Line {
    event(seconds, Kind::Command { id: 0, length: Length::of(12), interactive: None })
}

fn imported(seconds: i64) -> Line {
    event(seconds, Kind::ImportedCommand(Length::of(12)))
}

/// Input in each minute, with both ends.
fn screen(from: i64, to: i64) -> Vec<Line> {
    (from..=to).step_by(60).map(|time| event(time, Kind::Here)).collect()
}

fn correction(seconds: i64, claim: Claim, made: i64) -> Line {
    Line::Correction(Correction { at: at(seconds), is_remote: false, claim, made, id: made as u64 })
}

fn with_hours(work_hours: &str) -> HoursRules {
    HoursRules { work_hours: WorkHours::parse(work_hours).unwrap(), ..HoursRules::default() }
}

fn answer(rules: &HoursRules, lines: &[Line]) -> Answer {
    let mut timesheet = Timesheet::new(rules);
    for line in lines.iter().cloned() {
        match line {
            Line::Event(event) => timesheet.add_event(event),
            Line::Correction(correction) => timesheet.add_correction(correction),
        }
    }
    let end = at(30 * DAY).unix;
    let mut moments = Vec::new();
    timesheet.read_to(end, &mut moments);
    let hours = timesheet.hours();
    let mut calendar = Calendar::default();
    let mut happenings = Vec::new();
    calendar.walk_to(end, moments.into_iter(), &hours, &mut |found| happenings.push(found.clone()));
    Answer { hours, happenings, notes: calendar.notes().to_vec() }
}

impl Answer {
    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.happenings.iter().filter_map(|happening| match happening {
            Happening::Step(step) => Some(step),
            _ => None,
        })
    }

    fn seconds(&self) -> i64 {
        self.steps().map(|step| i64::from(step.worked_seconds)).sum()
    }

    fn commands(&self) -> u32 {
        self.steps().map(|step| step.actions.counts.commands).sum()
    }

    /// Lists the stretches of work by the clock in UTC.
    fn work(&self) -> String {
        let stretches = spans::stretches(&self.hours.work).map(|stretch| {
            [stretch.start, stretch.end].map(|unix| Stamp { unix, utc_offset: 0 }.clock()).join("-")
        });
        stretches.collect::<Vec<_>>().join(" ")
    }
}
