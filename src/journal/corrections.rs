//! The person's corrections in the journal: making them, listing them and taking them back.

use anyhow::Result;

use super::Journal;
use crate::hours::{self, Claim, Correction, LONGEST_SPAN};
use crate::replay::Entry;
use crate::time::{Day, Stamp, UnixTime};

/// What one command stored. That is one line, or for a run of days a line for each.
pub struct MadeCorrection {
    /// Its place among all that were made, from 1. Undoing one leaves the others their numbers.
    pub number: usize,
    /// The lines that have not been taken back, earliest first. There is at least one.
    pub lines: Vec<Correction>,
}

impl Journal<'_> {
    /// Makes the lines of one correction, from the start and the claim of each.
    pub fn new_correction(&self, claims: Vec<(Stamp, Claim)>) -> Vec<Correction> {
        // The clock may have been ahead when an earlier one was made, and this one is still the later.
        let latest = self.correction_lines().into_iter().flatten().map(|line| line.made).max();
        let made = latest.map_or(self.now, |latest| self.now.max(latest.saturating_add(1)));
        let is_remote = self.is_remote();
        let id = self.world.unique_number();
        claims
            .into_iter()
            .map(|(at, claim)| Correction { at, is_remote, claim, made, id })
            .collect()
    }

    pub fn append_correction(&self, lines: &[Correction]) -> Result<()> {
        self.append(&lines.iter().cloned().map(Entry::Correction).collect::<Vec<_>>())
    }

    /// Stores a reset of all that has been reported so far.
    pub fn reset(&self) -> Result<()> {
        let entries = self.files.read(self.files.today)?;
        let claim = Claim::reset_after(entries.iter().filter_map(Entry::event), self.now);
        let at = self.world.zone.stamp(self.now);
        self.append_correction(&self.new_correction(vec![(at, claim)]))
    }

    /// Lists the corrections that stand, in the order in which they were made.
    pub fn standing_corrections(&self) -> Result<Vec<MadeCorrection>> {
        let lines = self.correction_lines()?;
        let claims = lines.iter().filter(|line| line.claim != Claim::Undo);
        let mut all_made: Vec<_> = claims.map(|line| (line.made, line.id)).collect();
        all_made.sort_unstable();
        all_made.dedup();

        let standing = hours::standing(&lines);
        let groups = standing.chunk_by(|a, b| (a.made, a.id) == (b.made, b.id));
        let corrections = groups.map(|group| MadeCorrection {
            number: all_made.partition_point(|&made| made <= (group[0].made, group[0].id)),
            lines: group.iter().copied().cloned().collect(),
        });
        Ok(corrections.collect())
    }

    /// Stores what is left of each correction that begins before `time` and reaches beyond it. Its
    /// own line is dated at its start, and so is about to be forgotten.
    pub(super) fn keep_corrections_beyond(&self, time: UnixTime) -> Result<()> {
        let mut lines = Vec::new();
        for date in Day::of(time - LONGEST_SPAN).through(Day::of(time)) {
            lines.extend(self.files.read(date)?.into_iter().filter_map(Entry::into_correction));
        }
        let standing = hours::standing(&lines).into_iter();
        self.append_correction(&standing.filter_map(|line| line.cut_at(time)).collect::<Vec<_>>())
    }

    fn correction_lines(&self) -> Result<Vec<Correction>> {
        self.files.rare_entries(" made=", Entry::into_correction)
    }
}
