//! Counts what a sync has moved.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::lines::{Lines, is_marked_copy, stamp_of};
use crate::time::{Day, Stamp};

#[derive(Default)]
pub struct Traffic {
    pub sent: Moved,
    pub received: Moved,
}

/// What has gone one way.
#[derive(Default, Serialize, Deserialize)]
pub struct Moved {
    pub lines: u32,
    /// How many of them are marked copies, which tell of nothing new.
    copies: u32,
    /// The days that those lines are of, by the person's clock.
    pub days: BTreeSet<Day>,
}

impl Traffic {
    pub fn lines(&self) -> u64 {
        u64::from(self.sent.lines) + u64::from(self.received.lines)
    }
}

impl Moved {
    /// Counts the lines that have moved, among `all` those of their date.
    pub fn of(lines: &[&str], all: &Lines) -> Self {
        let copies = lines.iter().filter(|line| is_marked_copy(line, all)).count() as u32;
        let days = lines.iter().filter_map(|line| stamp_of(line)).map(Stamp::waking_day);
        Self { lines: lines.len() as u32, copies, days: days.collect() }
    }

    pub fn events(&self) -> u32 {
        self.lines.saturating_sub(self.copies)
    }

    pub fn add(&mut self, more: Self) {
        self.lines = self.lines.saturating_add(more.lines);
        self.copies = self.copies.saturating_add(more.copies);
        self.days.extend(more.days);
    }
}
