//! The dates, lengths and notes that the terminal and the web page have in common.

use chrono::Datelike;

use crate::time::{Day, length};

pub const ESTIMATE_NOTE: &str =
    "~ is an estimate, from imported history, which can miss most of a day.";

pub fn estimated(minutes: u32, is_estimate: bool) -> String {
    format!("{}{}", if is_estimate { "~" } else { "" }, length(minutes))
}

/// Writes `9 Feb to 8 Mar 2026`.
pub fn dates(first: Day, last: Day) -> String {
    range(first, last, "%-d %b")
}

/// Writes `Tue 3 Feb to Thu 12 Feb 2026`.
pub fn weekdays_and_dates(first: Day, last: Day) -> String {
    range(first, last, "%a %-d %b")
}

/// Writes two dates by a pattern that has no year, and adds each year once.
fn range(first: Day, last: Day, pattern: &str) -> String {
    let with_year = format!("{pattern} %Y");
    if first == last {
        return last.format(&with_year);
    }
    let is_one_year = first.to_date().year() == last.to_date().year();
    let first = first.format(if is_one_year { pattern } else { &with_year });
    format!("{first} to {}", last.format(&with_year))
}

/// Breaks a text into rows that fit a terminal.
pub fn wrapped(text: &str, columns: usize) -> String {
    textwrap::fill(text, columns.clamp(20, 80)) + "\n"
}
