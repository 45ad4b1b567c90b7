//! Counts what a sync has moved.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::lines::stamp_of;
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
    /// The days that those lines are of, by the person's clock.
    pub days: BTreeSet<Day>,
}

impl Traffic {
    pub fn lines(&self) -> u64 {
        u64::from(self.sent.lines) + u64::from(self.received.lines)
    }
}

impl Moved {
    pub fn of(lines: &[&str]) -> Self {
        let days = lines.iter().filter_map(|line| stamp_of(line)).map(Stamp::waking_day);
        Self { lines: lines.len() as u32, days: days.collect() }
    }

    pub fn add(&mut self, more: Self) {
        self.lines = self.lines.saturating_add(more.lines);
        self.days.extend(more.days);
    }
}
