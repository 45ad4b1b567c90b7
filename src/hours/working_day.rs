//! The working day: the part of a date in which all time at the screen is work.

use serde::{Deserialize, Serialize};

use super::WorkHours;
use super::spans::{self, Span, Spans};
use crate::time::{Day, MINUTE, Seconds, Stamp, UnixTime};

/// Signs that are closer together than this are one look at a server, and make no working day.
const SHORTEST_WORKING_DAY: Seconds = 15 * MINUTE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkingDays {
    work_hours: WorkHours,
    candidates: Vec<Candidate>,
}

/// The signs of work in the hours of one date, in one zone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Candidate {
    date: Day,
    utc_offset: i32,
    first_sign: UnixTime,
    last_sign: UnixTime,
    is_all_struck_out: bool,
}

/// The working days that the signs have made so far.
pub struct WorkingTime {
    pub time: Spans,
    /// When each day begins, with the offset of its zone.
    pub starts: Vec<(UnixTime, i32)>,
}

impl WorkingDays {
    pub fn new(work_hours: WorkHours) -> Self {
        Self { work_hours, candidates: Vec::new() }
    }

    /// Adds a sign, which is no earlier than those before it.
    pub fn add_sign(&mut self, at: Stamp, is_struck_out: bool) {
        for date in self.work_hours.dates_holding(at) {
            let known = self
                .candidates
                .iter_mut()
                .rfind(|candidate| candidate.date == date && candidate.utc_offset == at.utc_offset);
            if let Some(candidate) = known {
                candidate.last_sign = at.unix;
                candidate.is_all_struck_out &= is_struck_out;
            } else {
                self.candidates.push(Candidate {
                    date,
                    utc_offset: at.utc_offset,
                    first_sign: at.unix,
                    last_sign: at.unix,
                    is_all_struck_out: is_struck_out,
                });
            }
        }
    }

    /// Works out the working days, given the time at the screen.
    pub fn given(&self, screen: &Spans) -> WorkingTime {
        let mut working = WorkingTime { time: Spans::empty(), starts: Vec::new() };
        for candidate in self.candidates.iter().filter(|candidate| candidate.is_working_day()) {
            let mut day = spans::union_of(self.work_hours.on(candidate.date, candidate.utc_offset));
            if self.work_hours == WorkHours::Auto {
                let start = unbroken_around(candidate.first_sign, screen).start;
                let end = unbroken_around(candidate.last_sign, screen).end;
                day &= Spans::from(start..end);
            }
            let start = day.boundaries().first();
            working.starts.extend(start.map(|&start| (start, candidate.utc_offset)));
            working.time |= day;
        }
        working.starts.sort_unstable();
        working
    }

    pub fn forget_before(&mut self, time: UnixTime) {
        let longest_day = self.work_hours.longest_day();
        self.candidates.retain(|candidate| candidate.first_sign + longest_day >= time);
    }
}

impl Candidate {
    fn is_working_day(&self) -> bool {
        self.last_sign - self.first_sign >= SHORTEST_WORKING_DAY && !self.is_all_struck_out
    }
}

/// Finds the stretch at the screen that holds a sign. That of a lone sign is empty.
fn unbroken_around(sign: UnixTime, screen: &Spans) -> Span {
    spans::stretches(screen)
        .find(|stretch| (stretch.start..=stretch.end).contains(&sign))
        .unwrap_or(sign..sign)
}
