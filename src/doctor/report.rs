//! The checks' outcomes, as text, as JSON and as an exit status.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Check, Outcome, Verdict};
use crate::hash::hash;
use crate::text::escaped;

#[derive(Serialize)]
pub struct Report {
    checks: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    id: String,
    outcome: Grade,
    detail: String,
    remedy: Option<String>,
    new: bool,
    ignored: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Grade {
    Passed,
    Finding,
    CouldNotRun,
}

impl Report {
    pub fn new(outcomes: Vec<(Check, Outcome)>, seen: &BTreeSet<u64>, ignored: &[Check]) -> Self {
        let row = |(check, outcome): (Check, Outcome)| {
            let id = check.name();
            let (outcome, detail, remedy) = match outcome {
                Ok(Verdict::Passed(detail)) => (Grade::Passed, detail, None),
                Ok(Verdict::Finding { problem, remedy }) => (Grade::Finding, problem, Some(remedy)),
                Err(error) => (Grade::CouldNotRun, format!("{error:#}"), None),
            };
            let is_a_finding = outcome == Grade::Finding;
            let new = is_a_finding && !seen.contains(&fingerprint(&id, &detail));
            let ignored = is_a_finding && ignored.contains(&check);
            Row { id, outcome, detail, remedy, new, ignored }
        };
        Self { checks: outcomes.into_iter().map(row).collect() }
    }

    /// The findings to remember as seen. One that goes away and comes back counts as new again, and
    /// so does one that has only ever been ignored.
    pub fn findings_seen(&self) -> BTreeSet<u64> {
        let shown = self.graded(Grade::Finding).filter(|row| !(row.ignored && row.new));
        shown.map(|row| fingerprint(&row.id, &row.detail)).collect()
    }

    pub fn exit_status(&self, fail_on_findings: bool) -> u8 {
        if self.graded(Grade::CouldNotRun).next().is_some() {
            1
        } else if fail_on_findings && self.checks.iter().any(|row| row.new && !row.ignored) {
            2
        } else {
            0
        }
    }

    pub fn text(&self) -> String {
        let mut rows = Vec::new();
        for check in self.checks.iter().filter(|row| !row.ignored) {
            let label = match (check.outcome, check.new) {
                (Grade::Passed, _) => "passed",
                (Grade::Finding, true) => "finding, new",
                (Grade::Finding, false) => "finding, seen",
                (Grade::CouldNotRun, _) => "could not run",
            };
            rows.push(format!("{label:<14} {}: {}", check.id, check.detail));
            rows.extend(check.remedy.iter().map(|remedy| format!("{:<14} {remedy}", "")));
        }
        rows.extend([String::new(), self.summary()]);
        rows.iter().map(|row| escaped(row) + "\n").collect()
    }

    fn summary(&self) -> String {
        let (ignored, shown): (Vec<_>, Vec<_>) =
            self.graded(Grade::Finding).partition(|row| row.ignored);
        let mut summary = format!(
            "passed: {}, findings: {} ({} new), could not run: {}",
            self.graded(Grade::Passed).count(),
            shown.len(),
            shown.iter().filter(|row| row.new).count(),
            self.graded(Grade::CouldNotRun).count(),
        );
        if !ignored.is_empty() {
            summary += &format!(
                ", ignored: {}",
                ignored.iter().map(|row| row.id.as_str()).collect::<Vec<_>>().join(" ")
            );
        }
        summary
    }

    fn graded(&self, grade: Grade) -> impl Iterator<Item = &Row> {
        self.checks.iter().filter(move |check| check.outcome == grade)
    }
}

fn fingerprint(id: &str, detail: &str) -> u64 {
    hash(&[id.as_bytes(), detail.as_bytes()])
}
