//! The explanation as one screen of 80 by 24.

use super::plot::plot;
use super::{Explanation, Seen};
use crate::fatigue::{Band, Cause, Change, STREAK_NIGHTS};
use crate::settings::DISABLED_NOTICE;
use crate::text::{counted, escaped};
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
        rows.extend(self.parts.iter().map(|it| row(&it.points.to_string(), it.label, &it.facts)));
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
        match self.is_today {
            true => {
                format!("The bird is {band} at {score}, and {trend}. That means {}.", self.anchor)
            }
            false => format!(
                "{} ended {band} at {score}. Its peak, before debt, was {}.",
                self.date, status.today.peak
            ),
        }
    }

    pub(super) fn rest(&self) -> String {
        let so_far = format!("; this break is {} old", span_at_most(self.status.idle_seconds));
        let so_far = if self.status.resting && !self.plot.is_empty() { &so_far } else { "" };
        match self.rested_off {
            0 => format!("rest has taken nothing off{so_far}"),
            points => format!("after rest took {points} off{so_far}"),
        }
    }

    pub(super) fn outlook(&self) -> Vec<String> {
        let sight = if self.status.disabled { DISABLED_NOTICE.into() } else { self.sight() };
        let mut rows = vec![sight];
        let mut sources: Vec<_> =
            self.status.sources.iter().filter(|(_, count)| **count > 0).collect();
        sources.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        if sources.iter().any(|(name, _)| *name != "shell") {
            let sources: Vec<_> =
                sources.iter().map(|(name, count)| format!("{name} {count}")).collect();
            rows.push(format!("Work from: {}.", sources.join(", ")));
        }
        if Band::of(self.status.score) != self.status.band {
            rows.push("It is worn and not dead because this day is no harder than usual.".into());
        }
        if self.status.nights >= STREAK_NIGHTS {
            rows.push(format!("That makes {} nights past the limit.", self.status.nights));
        }
        rows.extend(self.relief.iter().map(|relief| {
            let (band, when) = (relief.band.name(), relief.at.to_datetime().format("%a %H:%M"));
            let more = if self.status.resting { "more " } else { "" };
            match self.held_by_debt {
                true => format!(
                    "Debt alone holds it there, so no break will help; it is {band} by {when}."
                ),
                false => {
                    format!(
                        "After {} of {more}rest it would be {band}.",
                        span_at_most(relief.seconds)
                    )
                }
            }
        }));
        rows
    }

    fn sight(&self) -> String {
        let Seen { input_minutes, touches, .. } = self.seen;
        let input = counted(input_minutes, "minute");
        match (input_minutes, touches) {
            (0, 0) => {
                "It is blind to other windows, where work looks like rest: see `canary doctor`."
                    .into()
            }
            (0, _) => format!(
                "Told of work by editors, terminals or you {}; blind to other windows.",
                counted(touches, "time")
            ),
            (_, 0) => format!("It saw input on this machine in {input}."),
            _ => format!(
                "It saw input on this machine in {input}, and was told of work {}.",
                counted(touches, "time")
            ),
        }
    }

    fn change_rows(&self, room: usize) -> Vec<String> {
        let hidden = self.changes.len().saturating_sub(CHANGES_SHOWN.min(room * CHANGES_A_ROW));
        let mut cells: Vec<String> = self.changes[hidden..].iter().map(describe).collect();
        if hidden > 0 {
            cells[0] = format!("({} earlier changes are in --json)", hidden + 1);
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
        vec![format!("day {dates}"), format!("peak{peaks}")]
    }
}

pub(super) fn describe(change: &Change) -> String {
    let reason = match change.reason {
        Cause::Start => "the day's first event".into(),
        Cause::Rest => "after rest".into(),
        Cause::Reset => "after a reset".into(),
        Cause::Mostly(part) => format!("mostly {}", part.label()),
    };
    format!("{} {}, {reason}", change.at.clock(), change.to.name())
}
