//! The stretches for a terminal, with times that `worked` and `rested` take as they stand.

use super::Explanation;
use super::stretches::{Stretch, StretchKind};
use crate::time::{days_later_mark, length};

const COLUMNS: usize = 80;

impl Explanation {
    /// Lists the stretches after an empty row, and then shows how to correct one.
    pub(super) fn stretch_rows(&self) -> Vec<String> {
        let Some(last) = self.stretches.last() else { return Vec::new() };
        let mut rows = vec![String::new()];
        for stretch in &self.stretches {
            rows.extend(self.rows_of(stretch));
        }
        let left_out = self.stretches.iter().filter(|stretch| stretch.kind != StretchKind::Work);
        let example = left_out.max_by_key(|stretch| stretch.minutes).unwrap_or(last);
        let command = match example.kind {
            StretchKind::Work => "To strike out time: canary rested",
            StretchKind::FarFromWork | StretchKind::StruckOut => "To count time: canary worked",
        };
        let names_day = !self.is_today || !self.is_placed_by_date(example);
        let day = if names_day { day_option(example) } else { String::new() };
        rows.push(format!("{command} {} {day}", times(example)));
        rows
    }

    fn rows_of(&self, stretch: &Stretch) -> Vec<String> {
        let mark = days_later_mark(stretch.until.days_after(self.date));
        let start = format!("  {} {mark:2} {:>5}  ", times(stretch), length(stretch.minutes));
        let indent = " ".repeat(start.len());
        let mut facts = stretch.facts.clone();
        if !self.is_placed_by_date(stretch) {
            facts += &format!(" ({})", day_option(stretch));
        }
        let options = textwrap::Options::new(COLUMNS)
            .initial_indent(&start)
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&facts, options).into_iter().map(String::from).collect()
    }

    /// Says whether a correction for this date would find the stretch. It reads times as from 04:00
    /// to 04:00, so it would miss one that began before a day's dawn or after a night's.
    fn is_placed_by_date(&self, stretch: &Stretch) -> bool {
        stretch.from.waking_day() == self.date
    }
}

fn times(stretch: &Stretch) -> String {
    format!("{}-{}", stretch.from.clock(), stretch.until.clock())
}

fn day_option(stretch: &Stretch) -> String {
    format!("--day {}", stretch.from.waking_day())
}
