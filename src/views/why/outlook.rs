//! The sentences under the sum: what would lower the score, and what it could not see.

use super::{Explanation, Recovery};
use crate::hours::SLEEP;
use crate::settings::{DISABLED_NOTICE, NAMING_HOURS};
use crate::text::counted;
use crate::time::{Seconds, clock, span, span_at_most};

/// With this much time at the screen left out, the working day may have been missed.
const MUCH_UNCOUNTED_MINUTES: u32 = 60;
const BLIND_NOTICE: &str =
    "It saw no other windows, so any work there counts as rest: see `canary doctor`.";
const ESTIMATE_NOTICE: &str =
    "This is an estimate, from imported history, which can miss most of a day.";

impl Explanation {
    pub(super) fn outlook(&self) -> Vec<String> {
        let Self { reading, seen, .. } = self;
        let mut sentences = Vec::new();
        if let Some(sentence) = self.recovery() {
            sentences.push(sentence);
        }
        if let Some(sentence) = self.relief() {
            sentences.push(sentence);
        }
        if reading.is_on_streak() {
            let nights = reading.nights;
            sentences.push(format!("Work alone has taken it over 90 on {nights} days in a row."));
        }
        if let Some(time) = reading.past_stop {
            sentences.push(format!("It is past {}, when you meant to stop.", clock(time)));
        }
        if !reading.turns_by_agent.is_empty() {
            sentences.push(self.prompts_by_agent());
        }
        if seen.unworked_minutes > 0 {
            let unworked = span(Seconds::from(seen.unworked_minutes) * 60);
            sentences.push(format!("{unworked} at the screen was too far from any work to count."));
        }
        if seen.unworked_minutes >= MUCH_UNCOUNTED_MINUTES && !self.has_named_hours {
            sentences.push(format!("If that was work, name your hours: {NAMING_HOURS}"));
        }
        if self.status.disabled {
            sentences.push(DISABLED_NOTICE.into());
        } else if self.day.imported {
            sentences.push(ESTIMATE_NOTICE.into());
        } else if seen.is_blind {
            sentences.push(BLIND_NOTICE.into());
        }
        sentences
    }

    /// Says what would take how many points off. Returns `None` for an earlier day or no score.
    fn recovery(&self) -> Option<String> {
        if !self.is_today {
            return None;
        }
        let Recovery { by_a_break, by_sleep, by_days_off } = self.recovery;
        let is_from_weeks = self.reading.weeks.points() >= by_days_off;
        let days = if is_from_weeks { "Days off" } else { "The next days" };
        let cures = [(by_a_break, "A long break"), (by_sleep, "Sleep"), (by_days_off, days)];
        let mut cures = cures.into_iter().filter(|&(points, _)| points > 0);
        let (points, first) = cures.next()?;
        let more: String = cures
            .map(|(points, cure)| format!(", {} {points} more", cure.to_lowercase()))
            .collect();
        Some(format!("{first} would take off {}{more}.", counted(points, "point")))
    }

    fn relief(&self) -> Option<String> {
        let relief = self.relief.as_ref()?;
        let band = relief.band.name();
        Some(if relief.seconds > SLEEP {
            let when = relief.at.to_datetime().format("%H:%M on %a %-d %b");
            format!("With no more work, it will be back to {band} by {when}.")
        } else {
            let more = if self.status.resting { "another " } else { "" };
            format!(
                "After {more}{} of rest it will be back to {band}.",
                span_at_most(relief.seconds)
            )
        })
    }

    /// Lists the agents, the busiest first.
    fn prompts_by_agent(&self) -> String {
        let mut agents: Vec<_> = self.reading.turns_by_agent.iter().collect();
        agents.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let agents: Vec<_> = agents.iter().map(|(name, count)| format!("{name} {count}")).collect();
        format!("Prompts by agent: {}.", agents.join(", "))
    }
}
