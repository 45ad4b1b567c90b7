//! The explanation for a terminal: the score on one screen of 80 by 24, and then the day's stretches.

use super::Explanation;
use super::plot::plot;
use crate::fatigue::{Cause, Change, Part};
use crate::hours::MEMORY_DAYS;
use crate::text::{counted, escaped};
use crate::time::{Day, span_at_most};

const CHANGES_SHOWN: usize = 5;
const ROWS: usize = 24;
const EARLIER_DAY_ROWS: usize = 2;

impl Explanation {
    pub fn page(&self, ascii: bool) -> String {
        let mut rows = vec![self.headline()];
        if let Some(damage) = &self.damage {
            rows.push(escaped(&format!("This leaves something out: {damage}")));
        }
        for part in self.parts.iter().filter(|part| part.points != 0) {
            rows.push(sum_row(&part.points.to_string(), part.label, &part.facts));
        }
        rows.push(sum_row(&format!("= {}", self.status.score), "score", &self.rest()));
        rows.extend(self.outlook());
        if self.plot.is_empty() {
            let verb = if self.is_today { "has been seen today" } else { "was seen on that day" };
            rows.push(format!("No work {verb}."));
        } else {
            rows.extend(plot(&self.plot, self.date, ascii));
            rows.extend(
                self.change_rows(ROWS.saturating_sub(rows.len() + EARLIER_DAY_ROWS).max(1)),
            );
        }
        rows.extend(self.earlier_day_rows());
        rows.extend(self.stretch_rows());
        if self.passes_midnight() {
            rows.push("+1 is after midnight.".into());
        }
        rows.iter().map(|row| format!("{}\n", row.trim_end())).collect()
    }

    fn passes_midnight(&self) -> bool {
        let last_sample = self.plot.last().map(|sample| sample.at);
        let last_stretch = self.stretches.last().map(|stretch| stretch.until);
        last_sample.max(last_stretch).is_some_and(|time| time.days_after(self.date) > 0)
    }

    pub(super) fn headline(&self) -> String {
        let band = self.status.band.name();
        let score = self.status.score;
        if self.is_today {
            return format!(
                "The bird is {band} at {score} of 100, and {}.",
                self.status.trend.name()
            );
        }
        let highest = self.reading.highest;
        format!("{} ended {band} at {score} of 100. Its highest was {highest}.", self.date)
    }

    /// Says what rest has done to the score. The text is empty if there is nothing to say.
    pub(super) fn rest(&self) -> String {
        let mut clauses = Vec::new();
        if self.status.resting && !self.plot.is_empty() {
            clauses.push(format!("no work for {}", span_at_most(self.status.idle_seconds)));
        }
        if self.score_without_rest > self.status.score {
            clauses.push(format!("without breaks it would be {}", self.score_without_rest));
        }
        clauses.join("; ")
    }

    fn change_rows(&self, room: usize) -> Vec<String> {
        let hidden = self.changes.len().saturating_sub(CHANGES_SHOWN.min(room));
        let mut rows: Vec<String> =
            self.changes[hidden..].iter().map(|change| describe(change, self.date)).collect();
        if hidden > 0 {
            rows[0] += &format!(" (and {} before that)", counted(hidden as u32, "change"));
        }
        rows
    }

    fn earlier_day_rows(&self) -> Vec<String> {
        if self.days.is_empty() && self.has_older_record {
            return vec![format!("There was no work in the {MEMORY_DAYS} days before.")];
        }
        if self.days.is_empty() {
            return vec!["No earlier day is known.".into()];
        }
        let mut dates = String::from("day    ");
        let mut scores = String::from("highest");
        for day in &self.days {
            dates += &format!("{:>7}", day.date.to_date().format("%-d %b").to_string());
            scores += &format!("{:>7}", day.highest.unwrap_or(0));
        }
        vec![dates, scores]
    }
}

pub(super) fn describe(change: &Change, date: Day) -> String {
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
    format!("{} {}, {reason}", change.at.clock_on(date), change.to.name())
}

fn sum_row(points: &str, name: &str, facts: &str) -> String {
    format!("{points:>5}  {name:<12} {facts}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fatigue::Band;
    use crate::time::Stamp;

    #[test]
    fn each_cause_has_its_own_words() {
        let parts = [Part::Time, Part::TimeOfDay, Part::LongDay, Part::UsualDay, Part::Reps];
        let causes = [Cause::Start, Cause::Rest, Cause::Reset].into_iter();
        let mut rows = Vec::new();
        for reason in causes.chain(parts.map(Cause::Mostly)) {
            let change =
                Change { at: Stamp::default(), from: None, to: Band::Worn, score: 71, reason };
            rows.push(describe(&change, Day(0)));
        }
        assert_eq!(
            rows,
            [
                "00:00 worn, as the day began",
                "00:00 worn, after rest",
                "00:00 worn, after a reset",
                "00:00 worn, from the hours worked",
                "00:00 worn, as the time of day changed",
                "00:00 worn, as the day grew long",
                "00:00 worn, as the day grew harder than usual",
                "00:00 worn, tipped by repeats",
            ]
        );
    }
}
