//! Checks what the bird says, from a corpus in which every line names its own pool.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;

use super::model::Days;
use super::status::Status;
use super::violation::check;
use crate::sim::append::append;
use crate::sim::builtin::frozen_corpus;
use crate::time::{MINUTE, Seconds, UnixTime};

const RARE: [&str; 4] = ["worldly/", "lore/cage", "lore/facts", "mine/"];

#[derive(Default)]
pub struct SpeechCheck {
    pub lines_in_band: [u64; 5],
    pub rare_lines: u64,
    last_line: Option<(String, UnixTime)>,
    last_ten: VecDeque<String>,
    /// The band and date of the last line, for as long as every frame since has had them too.
    unchanged: Option<(String, i64)>,
}

/// Writes a corpus with twelve lines to a pool, so that none is ever forced to repeat.
pub fn write_corpus(state: &Path) -> std::io::Result<()> {
    for (path, _) in frozen_corpus() {
        let pool =
            path.trim_start_matches("phrases/").trim_start_matches("en/").trim_end_matches(".txt");
        let lines: String = (10..22).map(|n| format!("{pool} {n}\n")).collect();
        // Appending nothing makes the folders, which a scenario may have removed.
        append(&state.join(path), b"")?;
        std::fs::write(state.join(path), lines)?;
    }
    Ok(())
}

impl SpeechCheck {
    /// Forgets what was said last, as the bird may have after a fault.
    pub fn forget(&mut self) {
        self.last_ten.clear();
        self.unchanged = None;
    }

    pub fn count(&mut self, line: &str, status: &Status) {
        self.lines_in_band[status.band_index()] += 1;
        self.rare_lines += u64::from(is_rare(line));
    }

    pub fn check_frame(
        &mut self,
        line: Option<&str>,
        now: UnixTime,
        status: &Status,
        days: &Days,
        idle_threshold: Seconds,
    ) -> Result<()> {
        let state = Some((status.band.clone(), days.today.date));
        if self.unchanged != state {
            self.unchanged = None;
        }
        let Some(line) = line.filter(|line| !self.is_standing(line, now)) else { return Ok(()) };

        let is_present = now - days.human_until <= idle_threshold;
        check(is_present && self.unchanged.is_none(), "speech only at moments", || {
            format!("it said `{line}`")
        })?;

        let rested = days.last_return.is_some_and(|time| now - time <= 10 * MINUTE);
        check(!is_rare(line) || rested && status.kss < 7, "rare lines only in recovery", || {
            format!("it said `{line}`")
        })?;

        if status.band != "dead" {
            check(!self.last_ten.iter().any(|said| said == line), "no repeat within ten", || {
                format!("`{line}` again")
            })?;
            self.last_ten.push_front(line.into());
            self.last_ten.truncate(10);
        }
        self.last_line = Some((line.into(), now));
        self.unchanged = state;
        self.count(line, status);
        Ok(())
    }

    /// Says whether a line is the last one still on show, and so was not spoken afresh.
    fn is_standing(&self, line: &str, now: UnixTime) -> bool {
        self.last_line.as_ref().is_some_and(|(said, at)| said == line && now - at < MINUTE)
    }
}

fn is_rare(line: &str) -> bool {
    RARE.iter().any(|pool| line.starts_with(pool))
}
