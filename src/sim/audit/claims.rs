//! The ledger's corrections, as the lines that docs/contributing/storage.md has for them.

use std::collections::BTreeSet;

use crate::time::{Stamp, UnixTime};

#[derive(Clone, Copy, PartialEq)]
pub enum ClaimKind {
    Worked,
    Rested,
    Reset,
}

#[derive(Clone, Copy)]
pub struct Claim {
    /// The lines of one command share it.
    pub serial: u64,
    pub made: UnixTime,
    pub is_remote: bool,
    pub start: Stamp,
    pub end: UnixTime,
    pub kind: ClaimKind,
}

#[derive(Default)]
pub struct Claims {
    /// These are in the order in which they were made, and include those taken back.
    lines: Vec<Claim>,
    /// The serial and the start of each line that was taken back.
    undone: BTreeSet<(u64, UnixTime)>,
}

impl Claims {
    /// Gives the time at which a correction that is typed now counts as made: after all the others.
    pub fn made_at(&self, now: UnixTime) -> UnixTime {
        self.lines.last().map_or(now, |latest| now.max(latest.made + 1))
    }

    pub fn add(&mut self, claim: Claim) {
        self.lines.push(claim);
    }

    /// Takes back the correction with that number, or else the latest that stands.
    pub fn undo(&mut self, number: Option<usize>) {
        let mut serials: Vec<u64> = self.lines.iter().map(|claim| claim.serial).collect();
        serials.dedup();
        let serial = match number {
            Some(number) => serials.get(number - 1).copied(),
            None => self.standing().last().map(|claim| claim.serial),
        };
        let lines = self.lines.iter().filter(|claim| Some(claim.serial) == serial);
        self.undone.extend(lines.map(|claim| (claim.serial, claim.start.unix)));
    }

    pub fn is_undone(&self, serial: u64, start: UnixTime) -> bool {
        self.undone.contains(&(serial, start))
    }

    /// Lists the standing `worked` and `rested` that have begun, in the order of their making.
    pub fn spans_begun_by(&self, now: UnixTime) -> Vec<Claim> {
        let spans = self.standing().filter(|claim| claim.kind != ClaimKind::Reset);
        spans.filter(|claim| claim.start.unix <= now).copied().collect()
    }

    /// Takes in another machine's lines, from `first_kept` on.
    pub fn merge(&mut self, other: &Self, first_kept: UnixTime) {
        self.undone.extend(other.undone.iter().filter(|(_, start)| *start >= first_kept));
        self.lines.extend(other.lines.iter().filter(|claim| claim.start.unix >= first_kept));
        self.lines.sort_by_key(|claim| (claim.made, claim.serial, claim.start.unix));
        self.lines.dedup_by_key(|claim| (claim.serial, claim.start.unix));
    }

    /// Keeps of each correction only what lies from `time` on.
    pub fn forget_before(&mut self, time: UnixTime) {
        for claim in &mut self.lines {
            let stands = !self.undone.contains(&(claim.serial, claim.start.unix));
            if stands && claim.start.unix < time && time < claim.end {
                claim.start.unix = time;
            }
        }
        self.lines.retain(|claim| claim.start.unix >= time);
    }

    fn standing(&self) -> impl Iterator<Item = &Claim> {
        self.lines.iter().filter(|claim| !self.is_undone(claim.serial, claim.start.unix))
    }
}
