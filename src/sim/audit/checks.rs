//! The checks that follow each frame and each sync.

use anyhow::Result;
use serde_json::Value;

use super::model::{Model, number_setting};
use super::status::Status;
use super::violation::check;
use super::{Audit, arithmetic, probes};
use crate::sim::sandbox::Sandbox;
use crate::sim::scenario::Verb;
use crate::text::cells;
use crate::time::{DAY, Seconds};

/// The costlier probes run when the clock divides by this, so dropping a step moves none of them.
const PROBE_EVERY: Seconds = 30;
/// The bird has one of these eyes in each band, from fresh to dead.
const EYES: [char; 5] = ['O', '^', '-', '~', 'x'];

impl Audit {
    /// Checks the invariants, after a verb whose hook drew `frame`.
    pub(super) fn check_frame(
        &mut self,
        verb: &Verb,
        frame: &str,
        sandbox: &Sandbox,
    ) -> Result<()> {
        let is_status_line = matches!(verb, Verb::Agent { .. } | Verb::Cut(_));
        check_fit(frame, is_status_line, sandbox)?;
        if self.is_blocked {
            return Ok(());
        }

        let now = sandbox.stamp();
        let status = Status::of(sandbox, 0, &[])?;
        let model = Model::of(sandbox)?;
        let days = model.days(&self.ledger, now);
        // A hook does not notice that an old file of the journal was harmed.
        if !self.is_journal_harmed {
            check_eye(frame, &status)?;
        }
        self.desk_time.add_frame(&status, days.today.date, now.unix);

        let is_certain = !self.is_lost && !self.is_journal_harmed;
        if is_certain {
            arithmetic::check_status(&status, &model, &days)?;
        }
        let line = spoken_line(frame);
        if is_certain && now.unix - sandbox.clock_error >= self.speech_unchecked_until {
            self.speech_check.check_frame(line, now.unix, &status, &days, model.idle_threshold)?;
        } else {
            self.speech_check.forget();
            if !is_status_line && let Some(line) = line {
                self.speech_check.count(line, &status);
            }
        }
        if now.unix % PROBE_EVERY == 0 {
            let nothing_is_coming = is_certain && !self.ledger.has_facts_after(now.unix, 2 * DAY);
            probes::examine(sandbox, &status, &self.typed, nothing_is_coming)?;
            if is_certain {
                arithmetic::probe(sandbox, &self.ledger, &model, &days)?;
            }
        }
        Ok(())
    }

    /// Checks that two machines list the same days, once they have synced.
    ///
    /// Nothing is checked if their clocks differ, or if one has forgotten more than the other.
    pub fn check_days_agree(&self, other: &Self, ours: &Sandbox, theirs: &Sandbox) -> Result<()> {
        let have_same_past = self.ledger.first_kept == other.ledger.first_kept;
        if !self.has_begun || !have_same_past || ours.clock_error != theirs.clock_error {
            return Ok(());
        }
        let ours = days_worked(ours)?;
        let theirs = days_worked(theirs)?;
        check(ours == theirs, "machines that have synced agree", || format!("{ours} and {theirs}"))
    }
}

fn check_fit(frame: &str, is_status_line: bool, sandbox: &Sandbox) -> Result<()> {
    let columns = number_setting(sandbox, "COLUMNS").filter(|&columns| columns > 0).unwrap_or(80);
    let room = if is_status_line { columns - 4 } else { columns };
    let mut rows = frame.split_terminator('\n');
    let fits = rows.all(|row| cells(row) as i64 <= room && !row.contains(char::is_control));
    check(fits, "frames are plain and fit", || frame.into())
}

fn check_eye(frame: &str, status: &Status) -> Result<()> {
    let eye = format!(" {} ", EYES[status.band_index()]);
    let agrees = body(frame).is_none_or(|body| body.starts_with(&eye));
    check(agrees, "all surfaces agree", || {
        format!("the band is {}, but a hook drew `{frame}`", status.band)
    })
}

/// Finds the row with the bird's eye, and gives what follows the bird's left edge.
fn body(frame: &str) -> Option<&str> {
    let (_, body) = frame.lines().find_map(|row| row.split_once(['▐', '(']))?;
    Some(body)
}

fn spoken_line(frame: &str) -> Option<&str> {
    let body = body(frame)?;
    let (_, rest) = body.split_once("  ⌐ ").or(body.split_once("  - "))?;
    rest.split("  ").next()
}

fn days_worked(sandbox: &Sandbox) -> Result<Value> {
    let mut listed = sandbox.json(&["days", "100", "--json"], &[])?;
    let mut days: Vec<Value> = serde_json::from_value(listed["days"].take())?;
    for day in &mut days {
        // Most of that time stays on the machine where it was spent.
        day["uncounted_minutes"].take();
    }
    Ok(days.into_iter().filter(|day| !day["first"].is_null()).collect())
}
