//! The time between events that are close together.

use serde::{Deserialize, Serialize};

use super::spans::{self, Span, Spans};
use crate::time::{Seconds, UnixTime};

/// Every interval between two events that are at most `gap` apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Join {
    gap: Seconds,
    /// Each run goes from its first event to its last, so that of a lone event is empty.
    runs: Vec<Span>,
}

impl Join {
    pub fn new(gap: Seconds) -> Self {
        Self { gap, runs: Vec::new() }
    }

    /// Adds an event, which is no earlier than those before it.
    pub fn add(&mut self, time: UnixTime) {
        match self.runs.last_mut() {
            Some(run) if time - run.end <= self.gap => run.end = time,
            _ => self.runs.push(time..time),
        }
    }

    pub fn between(&self) -> Spans {
        spans::union_of(self.runs.iter().cloned())
    }

    /// Gives the `gap` that follows each event.
    pub fn after_each(&self) -> Spans {
        spans::union_of(self.runs.iter().map(|run| run.start..run.end + self.gap))
    }

    pub fn forget_before(&mut self, time: UnixTime) {
        self.runs.retain(|run| run.end + self.gap >= time);
    }
}
