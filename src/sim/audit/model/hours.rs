//! The exact rule of docs/hours.md.

use super::Model;
use super::intervals::Intervals;
use super::signs::Sifted;
use crate::sim::audit::claims::{Claim, ClaimKind};
use crate::sim::audit::ledger::{Fact, FactKind};
use crate::time::{HOUR, MINUTE, Stamp, UnixTime};

pub struct Hours {
    pub work: Intervals,
    pub screen: Intervals,
    pub struck: Intervals,
    pub working_day_starts: Vec<Stamp>,
}

impl Model {
    /// Works out which time was work.
    ///
    /// `claims` are those that stand, in the order in which they were made.
    pub fn hours(&self, sifted: &Sifted, claims: &[Claim]) -> Hours {
        let signs = times_of(sifted, FactKind::is_sign);
        let signs_and_here = times_of(sifted, |kind| kind != FactKind::Reset);
        let imported = times_of(sifted, |kind| matches!(kind, FactKind::Imported { .. }));
        let rests = claims.iter().filter(|claim| claim.kind == ClaimKind::Rested);
        let struck = Intervals::of(rests.map(|rest| (rest.start.unix, rest.end)));

        let screen = Intervals::join(&signs_and_here, self.idle_threshold)
            .plus(&Intervals::join(&imported, 15 * MINUTE));
        let stamps: Vec<Stamp> = sifted.signs().map(|sign| sign.at).collect();
        let working_days = self.work_hours.working_days(&stamps, &screen, &struck);
        let near = Intervals::join(&signs, self.idle_threshold.max(HOUR))
            .plus(&Intervals::of(signs.iter().map(|&sign| (sign, sign + 10 * MINUTE))))
            .plus(&working_days.time);

        let mut work = screen.within(&near);
        for claim in claims {
            let span = Intervals::of([(claim.start.unix, claim.end)]);
            work = if claim.kind == ClaimKind::Worked {
                work.plus(&span)
            } else {
                work.without(&span)
            };
        }
        Hours { work, screen, struck, working_day_starts: working_days.starts }
    }
}

fn times_of(sifted: &Sifted, is_wanted: fn(FactKind) -> bool) -> Vec<UnixTime> {
    let wanted = sifted.facts.iter().filter(|fact| is_wanted(fact.kind));
    wanted.map(|fact: &Fact| fact.at.unix).collect()
}
