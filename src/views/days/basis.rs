//! How each day is known. An empty day means rest only if canary was there to see it.

use super::Row;
use crate::journal::Journal;
use crate::time::Day;

/// The journal's names for the lines that only the bird itself can have written.
const FIRST_HAND_LINES: [&str; 4] = [" command ", " summary ", " presence", " call"];

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    /// canary was there, whether or not the day had work.
    Seen,
    /// Its work is what other programs' history and transcripts hold.
    Estimate,
    /// History has no work for it, but has some both before it and after.
    Gap,
    /// canary was not there, and no history covers it.
    Unknown,
}

/// Gives each of these days, which run up to today, its basis.
pub fn assign(days: &mut [Row], journal: &Journal) {
    let first_seen = first_seen(days, journal).unwrap_or(days.len());
    let unseen = &mut days[..first_seen];
    let first_estimate = unseen.iter().position(is_from_history);
    let last_estimate = unseen.iter().rposition(is_from_history);
    for (index, day) in unseen.iter_mut().enumerate() {
        day.basis = if is_from_history(day) {
            Basis::Estimate
        } else if day.has_work() {
            // The person added it by hand.
            Basis::Seen
        } else if first_estimate < Some(index) && Some(index) < last_estimate {
            Basis::Gap
        } else {
            Basis::Unknown
        };
    }
}

/// Says whether a day from before canary was there has work from a history or a transcript.
fn is_from_history(day: &Row) -> bool {
    day.imported || day.has_work() && day.turns > Some(0)
}

/// Finds the index of the day from which canary was there. Returns `None` if it has seen nothing.
fn first_seen(days: &[Row], journal: &Journal) -> Option<usize> {
    let first = days[0].date;
    if has_line_before(first, journal, &FIRST_HAND_LINES) {
        return Some(0);
    }
    if let Some(index) = days.iter().position(|day| day.was_seen) {
        return Some(index);
    }
    // Someone who uses only agents has nothing but their turns to be seen by.
    let last_imported = days.iter().rposition(|day| day.imported);
    if last_imported.is_none() && has_line_before(first, journal, &[" turn "]) {
        return Some(0);
    }
    (0..days.len()).find(|&index| Some(index) > last_imported && days[index].has_work())
}

/// Says whether a file from before `first` has a line with one of these names. A file that cannot
/// be read is passed over, and is reported when its days are in view.
fn has_line_before(first: Day, journal: &Journal, names: &[&str]) -> bool {
    let dates = journal.files.dates().unwrap_or_default();
    // Years of imported history may come first, so the latest file is the likeliest.
    let mut earlier = dates.into_iter().rev().filter(|&date| date < first);
    earlier.any(|date| journal.files.has_any_text(date, names).unwrap_or(false))
}
