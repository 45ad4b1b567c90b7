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

impl Row {
    fn new(check: Check, outcome: Outcome, seen: &BTreeSet<u64>, ignored: &[Check]) -> Self {
        let id = check.name();
        let (grade, detail, remedy) = match outcome {
            Ok(Verdict::Passed(detail)) => (Grade::Passed, detail, None),
            Ok(Verdict::Finding { problem, remedy }) => (Grade::Finding, problem, Some(remedy)),
            Err(error) => (Grade::CouldNotRun, format!("{error:#}"), None),
        };
        let is_finding = grade == Grade::Finding;
        let new = is_finding && !seen.contains(&fingerprint(&id, &detail));
        let ignored = is_finding && ignored.contains(&check);
        Self { id, outcome: grade, detail, remedy, new, ignored }
    }

    fn label(&self) -> &'static str {
        match self.outcome {
            Grade::Passed => "passed",
            Grade::Finding if self.new => "finding, new",
            Grade::Finding => "finding, seen",
            Grade::CouldNotRun => "could not run",
        }
    }
}

impl Report {
    pub fn new(outcomes: Vec<(Check, Outcome)>, seen: &BTreeSet<u64>, ignored: &[Check]) -> Self {
        let rows =
            outcomes.into_iter().map(|(check, outcome)| Row::new(check, outcome, seen, ignored));
        Self { checks: rows.collect() }
    }

    /// Lists the findings to remember as seen. One that goes away and comes back counts as new again,
    /// and so does one that has only ever been ignored.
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
        let mut lines = Vec::new();
        for row in self.checks.iter().filter(|row| !row.ignored) {
            lines.push(format!("{:<14} {}: {}", row.label(), row.id, row.detail));
            if let Some(remedy) = &row.remedy {
                lines.push(format!("{:<14} {remedy}", ""));
            }
        }
        lines.push(String::new());
        lines.push(self.summary());
        lines.iter().map(|line| escaped(line) + "\n").collect()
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
        self.checks.iter().filter(move |row| row.outcome == grade)
    }
}

fn fingerprint(id: &str, detail: &str) -> u64 {
    hash(&[id.as_bytes(), detail.as_bytes()])
}
