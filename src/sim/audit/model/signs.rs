//! The signs of work among the ledger's facts, as docs/hours.md has them.

use std::collections::BTreeMap;

use crate::sim::audit::ledger::{Fact, FactKind};
use crate::time::{DAY, MINUTE, Stamp, UnixTime};

/// The facts that bear on the hours, in order, each in the person's zone.
pub struct Sifted {
    /// The signs of work, with the inputs and the resets among them.
    pub facts: Vec<Fact>,
    /// The signs that did not come over ssh.
    local_signs: Vec<Stamp>,
}

impl Sifted {
    pub fn of(all: &[Fact]) -> Self {
        let mut sifted = Self { facts: Vec::new(), local_signs: Vec::new() };
        let mut last_human: BTreeMap<u64, UnixTime> = BTreeMap::new();
        let seconds = all.chunk_by(|a, b| a.at.unix == b.at.unix);
        for facts in seconds.flat_map(|facts| facts.split_inclusive(Fact::is_reset)) {
            let now = facts[0].at.unix;
            let humans = facts.iter().filter(|fact| fact.kind.is_human());
            last_human.extend(humans.filter_map(|fact| Some((fact.session?, now))));

            let mut kept: Vec<Fact> = Vec::new();
            for fact in facts {
                let is_watched = fact.session.is_none_or(|session| {
                    last_human.get(&session).is_some_and(|time| now - time <= 15 * MINUTE)
                });
                if is_watched && kept.iter().all(|other| other.serial != fact.serial) {
                    kept.push(*fact);
                }
            }
            let local = kept.iter().filter(|fact| fact.kind.is_sign() && !fact.is_remote);
            if let Some(at) = local.map(|fact| fact.at).max() {
                sifted.local_signs.push(at);
            }
            for fact in kept {
                sifted.facts.push(Fact { at: sifted.placed(fact.at, fact.is_remote), ..fact });
            }
        }
        sifted
    }

    /// Puts a time in the person's zone, which over ssh is that of the latest other sign of the
    /// past week.
    pub fn placed(&self, at: Stamp, is_remote: bool) -> Stamp {
        let earlier = self.local_signs.partition_point(|sign| sign.unix <= at.unix);
        match self.local_signs[..earlier].last() {
            Some(sign) if is_remote && at.unix - sign.unix <= 7 * DAY => {
                Stamp { unix: at.unix, ..*sign }
            }
            _ => at,
        }
    }

    pub fn signs(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(|fact| fact.kind.is_sign())
    }

    /// Says whether a fact is an imported command that is not counted, being a copy of another.
    pub fn is_copy(&self, fact: &Fact) -> bool {
        let FactKind::Imported { characters } = fact.kind else { return false };
        let first = self.facts.partition_point(|other| other.at.unix < fact.at.unix - 2);
        let mut near =
            self.facts[first..].iter().take_while(|other| other.at.unix <= fact.at.unix + 2);
        near.any(|other| match other.kind {
            FactKind::Command { .. } => true,
            FactKind::Imported { characters: others } => {
                (other.at.unix, others, other.serial) < (fact.at.unix, characters, fact.serial)
            }
            _ => false,
        })
    }
}
