//! The explanation as one screen of 80 by 24.

use super::Explanation;
use super::plot::plot;
use crate::fatigue::{Cause, Change, Part};
use crate::text::{counted, escaped};
use crate::time::span_at_most;
use crate::views::days::Row;

const CHANGES_SHOWN: usize = 5;
const ROWS: usize = 24;
const EARLIER_DAY_ROWS: usize = 2;

impl Explanation {
    pub fn page(&self, ascii: bool) -> String {
        let mut rows = vec![self.headline()];
        if let Some(damage) = &self.damage {
            rows.push(escaped(&format!("This leaves something out: {damage}")));
        }
        let row =
            |points: &str, name: &str, facts: &str| format!("{points:>5}  {name:<12} {facts}");
        let parts = self.parts.iter().filter(|part| part.points != 0);
        rows.extend(parts.map(|it| row(&it.points.to_string(), it.label, &it.facts)));
        rows.push(row(&format!("= {}", self.status.score), "score", &self.rest()));
        rows.extend(self.outlook());
        if self.plot.is_empty() {
            rows.push("No work has been seen today.".into());
        } else {
            rows.extend(plot(&self.plot, ascii));
            rows.extend(
                self.change_rows(ROWS.saturating_sub(rows.len() + EARLIER_DAY_ROWS).max(1)),
            );
        }
        rows.extend(self.earlier_day_rows());
        rows.iter().map(|row| format!("{}\n", row.trim_end())).collect()
    }

    pub(super) fn headline(&self) -> String {
        let (band, score) = (self.status.band.name(), self.status.score);
        if self.is_today {
            return format!(
                "The bird is {band} at {score} of 100, and {}.",
                self.status.trend.name()
            );
        }
        let highest = self.reading.highest;
        format!("{} ended {band} at {score} of 100. Its highest was {highest}.", self.date)
    }

    pub(super) fn rest(&self) -> String {
        let idle = span_at_most(self.status.idle_seconds);
        let unrested = self.score_without_rest;
        let clauses = [
            (self.status.resting && !self.plot.is_empty()).then(|| format!("no work for {idle}")),
            (unrested > self.status.score)
                .then(|| format!("without breaks it would be {unrested}")),
        ];
        clauses.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    fn change_rows(&self, room: usize) -> Vec<String> {
        let hidden = self.changes.len().saturating_sub(CHANGES_SHOWN.min(room));
        let mut rows: Vec<String> = self.changes[hidden..].iter().map(describe).collect();
        if hidden > 0 {
            rows[0] += &format!(" (and {} before that)", counted(hidden as u32, "change"));
        }
        rows
    }

    fn earlier_day_rows(&self) -> Vec<String> {
        if self.days.is_empty() {
            return vec!["No earlier day is known.".into()];
        }
        let date = |day: &Row| format!("{:>7}", day.date.to_date().format("%-d %b").to_string());
        let dates: String = self.days.iter().map(date).collect();
        let scores: String =
            self.days.iter().map(|day| format!("{:>7}", day.highest.unwrap_or(0))).collect();
        vec![format!("day    {dates}"), format!("highest{scores}")]
    }
}

pub(super) fn describe(change: &Change) -> String {
    let reason = match change.reason {
        Cause::Start => "as the day began",
        Cause::Rest => "after rest",
        Cause::Reset => "after a reset",
        Cause::Mostly(Part::Time) => "from the hours worked",
        Cause::Mostly(Part::TimeOfDay) => "as the time of day changed",
        Cause::Mostly(Part::LongDay) => "as the day grew long",
        Cause::Mostly(Part::UsualDay) => "as the day grew harder than usual",
        Cause::Mostly(part) => &format!("tipped by {}", part.label()),
    };
    format!("{} {}, {reason}", change.at.clock(), change.to.name())
}
