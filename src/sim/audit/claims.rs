//! The corrections of docs/score.md, worked out second by second.

use std::collections::BTreeSet;

use super::ledger::{Fact, FactKind};
use crate::time::{MINUTE, Stamp, UnixTime};

#[derive(Clone, Copy)]
pub struct Claim {
    pub serial: u64,
    pub made: UnixTime,
    pub is_remote: bool,
    pub start: Stamp,
    pub end: UnixTime,
    /// A touch for work, a rest, or a reset.
    pub what: FactKind,
}

/// The facts that the claims leave, with those that they add.
pub fn applied(claims: &[Claim], reported: impl Iterator<Item = Fact>) -> Vec<Fact> {
    // The last word on the second that ends at this time, and on the one that begins.
    let sides = |time: UnixTime| {
        [time - 1, time]
            .map(|second| claims.iter().rposition(|it| (it.start.unix..it.end).contains(&second)))
    };
    let saying = |what: FactKind, side: Option<usize>| {
        side.map(|it| &claims[it]).filter(|it| it.what == what)
    };
    let is_struck_out =
        |time| sides(time).into_iter().any(|it| saying(FactKind::Rest, it).is_some());
    let mut facts: Vec<Fact> = reported
        .filter(|fact| fact.what == FactKind::Reset || !is_struck_out(fact.at.unix))
        .collect();

    let mut times = BTreeSet::new();
    for claim in claims {
        let first_minute = (claim.start.unix / MINUTE + 1) * MINUTE;
        times.extend((first_minute..claim.end).step_by(60).chain([claim.start.unix, claim.end]));
    }
    for unix in times {
        let [before, after] = sides(unix);
        let work = saying(FactKind::Touch, after).or(saying(FactKind::Touch, before));
        let work = work.filter(|_| before != after || unix % MINUTE == 0);
        let rest = saying(FactKind::Rest, after).filter(|_| before != after);
        facts.extend(work.into_iter().chain(rest).map(|claim| Fact {
            at: Stamp { unix, ..claim.start },
            what: claim.what,
            session: None,
            serial: 0,
            is_remote: claim.is_remote,
        }));
    }
    facts
        .sort_by_key(|fact| (fact.at.unix, fact.what != FactKind::Touch || fact.session.is_some()));
    facts
}
