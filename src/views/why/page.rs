//! The explanation as one screen of 80 by 24.

use super::Explanation;
use super::plot::plot;
use crate::fatigue::{Cause, Change};
use crate::text::escaped;
use crate::time::span_at_most;

const CHANGES_A_ROW: usize = 2;
const CHANGES_SHOWN: usize = 6;
const ROWS: usize = 24;
const PEAK_ROWS: usize = 2;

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
            rows.extend(self.change_rows(ROWS.saturating_sub(rows.len() + PEAK_ROWS).max(1)));
        }
        rows.extend(self.peak_rows());
        rows.iter().map(|row| format!("{}\n", row.trim_end())).collect()
    }

    pub(super) fn headline(&self) -> String {
        let status = &self.status;
        let (band, score) = (status.band.name(), status.score);
        let trend = status.trend.name();
        let peak = status.today.peak;
        match self.is_today {
            true if self.reading.debt > 0 && peak > 0 => {
                format!(
                    "The bird is {band} at {score} of 100, and {trend}. Today's peak without debt is {peak}."
                )
            }
            true => format!("The bird is {band} at {score} of 100, and {trend}."),
            false => format!(
                "{} ended {band} at {score} of 100. Its peak without debt was {peak}.",
                self.date
            ),
        }
    }

    pub(super) fn rest(&self) -> String {
        let idle = span_at_most(self.status.idle_seconds);
        match (self.rested_off, self.status.resting && !self.plot.is_empty()) {
            (0, false) => String::new(),
            (0, true) => format!("you have been away for {idle}"),
            (points, false) => format!("with no breaks it would be {points} higher"),
            (points, true) => {
                format!("away for {idle}; with no breaks it would be {points} higher")
            }
        }
    }

    fn change_rows(&self, room: usize) -> Vec<String> {
        let hidden = self.changes.len().saturating_sub(CHANGES_SHOWN.min(room * CHANGES_A_ROW));
        let mut cells: Vec<String> = self.changes[hidden..].iter().map(describe).collect();
        if hidden > 0 {
            cells[0] = format!("({} earlier changes are left out)", hidden + 1);
        }
        cells
            .chunks(CHANGES_A_ROW)
            .map(|row| row.iter().map(|cell| format!("{cell:<39}")).collect())
            .collect()
    }

    fn peak_rows(&self) -> Vec<String> {
        if self.days.is_empty() {
            return vec!["No earlier day is known.".into()];
        }
        let dates: String =
            self.days.iter().map(|it| format!("{:>7}", &it.date.to_string()[5..])).collect();
        let peaks: String =
            self.days.iter().map(|it| format!("{:>7}", it.peak.unwrap_or(0))).collect();
        vec![format!("earlier {dates}"), format!("peak    {peaks}")]
    }
}

pub(super) fn describe(change: &Change) -> String {
    let reason = match change.reason {
        Cause::Start => "as the day began".into(),
        Cause::Rest => "after rest".into(),
        Cause::Reset => "after a reset".into(),
        Cause::Mostly(part) => format!("mostly from {}", part.label()),
    };
    format!("{} {}, {reason}", change.at.clock(), change.to.name())
}
