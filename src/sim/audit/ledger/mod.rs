//! What the simulated person really did, and what of it the bird has been told.

mod import;
mod sessions;

use std::collections::BTreeMap;

use self::sessions::Session;
use super::claims::{Claim, ClaimKind, Claims};
use crate::time::{DAY, Seconds, Stamp, UnixTime, Zone};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FactKind {
    Command {
        characters: usize,
        typed_into_for: Seconds,
    },
    /// A command that the bird has from the shell's history.
    Imported {
        characters: usize,
    },
    Turn,
    Touch,
    Here,
    Call,
    Work,
    Error,
    Rep,
    Reset,
}

#[derive(Clone, Copy)]
pub struct Fact {
    pub at: Stamp,
    pub kind: FactKind,
    /// The transcript that told of it.
    pub session: Option<u64>,
    /// This is the same in every copy that a fork makes.
    pub serial: u64,
    /// It happened over ssh.
    pub is_remote: bool,
}

#[derive(Default)]
pub struct Ledger {
    /// The reported facts by second, and within a second in the order of arrival.
    reported: BTreeMap<UnixTime, Vec<Fact>>,
    sessions: BTreeMap<String, Session>,
    /// The time and the length of each command in this machine's history.
    history: Vec<(UnixTime, usize)>,
    serial: u64,
    pub claims: Claims,
    pub is_remote: bool,
    /// The peaks, by date, of days of which nothing else is known.
    pub peaks: BTreeMap<i64, i64>,
    /// All before this time has been forgotten.
    pub first_kept: UnixTime,
}

impl FactKind {
    /// Says whether this can be a sign of work. An agent's fact is one only while the person is
    /// watching.
    pub fn is_sign(self) -> bool {
        !matches!(self, Self::Here | Self::Reset)
    }

    pub fn is_human(self) -> bool {
        self.is_sign() && !matches!(self, Self::Work | Self::Error | Self::Rep)
    }
}

impl Fact {
    pub fn is_reset(&self) -> bool {
        self.kind == FactKind::Reset
    }

    /// Says when the person was last known to be busy with this fact.
    pub fn busy_until(&self) -> UnixTime {
        match self.kind {
            FactKind::Command { typed_into_for, .. } => self.at.unix + typed_into_for,
            _ => self.at.unix,
        }
    }
}

impl Ledger {
    pub fn of_machine(number: u64, is_remote: bool) -> Self {
        Self { serial: number << 32, is_remote, ..Self::default() }
    }

    /// Notes something that happened outside any session, and so is reported at once.
    pub fn tell(&mut self, at: Stamp, kind: FactKind) {
        let fact =
            Fact { at, kind, session: None, serial: self.next_serial(), is_remote: self.is_remote };
        if at.unix >= self.first_kept {
            self.reported.entry(at.unix).or_default().push(fact);
        }
    }

    /// Notes a fact of a kind that is stored at most once a second.
    pub fn tell_once(&mut self, at: Stamp, kind: FactKind) {
        let mut known = self.reported.get(&at.unix).into_iter().flatten();
        if !known.any(|fact| fact.kind == kind && fact.session.is_none()) {
            self.tell(at, kind);
        }
    }

    /// Notes one correction, which has a start and an end for each of its days.
    pub fn claim(&mut self, spans: &[(Stamp, UnixTime)], kind: ClaimKind, now: UnixTime) {
        if kind == ClaimKind::Reset {
            self.tell(spans[0].0, FactKind::Reset);
        } else {
            self.next_serial();
        }
        let made = self.claims.made_at(now);
        for &(start, end) in spans {
            self.claims.add(Claim {
                serial: self.serial,
                made,
                is_remote: self.is_remote,
                start,
                end,
                kind,
            });
        }
    }

    pub fn forget_before(&mut self, time: UnixTime) {
        self.first_kept = self.first_kept.max(time);
        self.reported = self.reported.split_off(&time);
        self.claims.forget_before(time);
        self.peaks.retain(|date, _| date * DAY >= time);
    }

    /// Takes in what another machine has been told.
    pub fn merge(&mut self, other: &Self) {
        for (&time, facts) in other.reported.range(self.first_kept..) {
            let known = self.reported.entry(time).or_default();
            for fact in facts {
                if !known.iter().any(|known| is_same_line(known, fact)) {
                    known.push(*fact);
                }
            }
        }
        self.claims.merge(&other.claims, self.first_kept);
        self.peaks.extend(other.peaks.iter().filter(|(date, _)| *date * DAY >= self.first_kept));
    }

    /// Copies what it has been told, with only the input whose time `travels` says yes to.
    pub fn offered(&self, travels: impl Fn(UnixTime) -> bool) -> Self {
        let mut offered = Self::default();
        offered.merge(self);
        offered.reported.retain(|&time, facts| {
            facts.retain(|fact| fact.kind != FactKind::Here || travels(time));
            !facts.is_empty()
        });
        offered
    }

    /// Gives the zone of the nearest work within a day, or else the machine's.
    pub fn zone_lived_at(&self, time: UnixTime, machine: &Zone) -> Zone {
        let near = self.reported.range(time - DAY..=time + DAY).flat_map(|(_, facts)| facts);
        let seen = near.filter(|fact| {
            fact.kind.is_sign()
                && !fact.is_remote
                && !matches!(fact.kind, FactKind::Imported { .. })
        });
        match seen.map(|fact| fact.at).min_by_key(|at| (at.unix - time).abs()) {
            Some(at) if machine.stamp(at.unix) != at => Zone::fixed(at.utc_offset),
            _ => machine.clone(),
        }
    }

    pub fn has_facts_after(&self, time: UnixTime, within: Seconds) -> bool {
        self.reported.range(time + 1..=time + within).next().is_some()
            || self.claims.spans_begun_by(time + within).iter().any(|claim| claim.end > time)
    }

    /// Lists every fact up to `now` in order, less the resets that were taken back.
    pub fn facts_until(&self, now: UnixTime) -> Vec<Fact> {
        let reported = self.reported.range(..=now).flat_map(|(_, facts)| facts);
        reported.filter(|fact| !self.claims.is_undone(fact.serial, fact.at.unix)).copied().collect()
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}

/// Says whether two facts are one line of the journal. A line with no id is the same
/// whichever machine wrote it.
fn is_same_line(one: &Fact, other: &Fact) -> bool {
    let has_no_id = matches!(one.kind, FactKind::Call | FactKind::Imported { .. });
    one.session == other.session
        && (one.serial == other.serial || has_no_id && one.kind == other.kind)
}
