//! Puts all that the model has to go through in one order.

use super::hours::Hours;
use super::intervals::Intervals;
use super::signs::Sifted;
use crate::sim::audit::claims::{Claim, ClaimKind};
use crate::sim::audit::ledger::{Fact, FactKind};
use crate::time::{MINUTE, Seconds, UnixTime};

/// The kinds are listed in the order that they have within a second.
pub enum Item<'a> {
    /// A working day or a `worked` begins, in the zone with this offset.
    Zone(i32),
    /// The facts of one second, up to a reset if it has one.
    Facts(&'a [Fact]),
    RestBegins,
    /// The start, the end or a whole minute of a stretch of work.
    Work,
    /// These seconds at the screen, which end now, were not work.
    Uncounted(Seconds),
}

pub fn agenda<'a>(
    sifted: &'a Sifted,
    claims: &[Claim],
    hours: &Hours,
) -> Vec<(UnixTime, Item<'a>)> {
    let mut items = Vec::new();
    let mut starts = hours.working_day_starts.clone();
    starts.sort_unstable();
    let worked = claims.iter().filter(|claim| claim.kind == ClaimKind::Worked);
    starts.extend(worked.map(|claim| sifted.placed(claim.start, claim.is_remote)));
    items.extend(starts.iter().map(|start| (start.unix, Item::Zone(start.utc_offset))));

    let seconds = sifted.facts.chunk_by(|a, b| a.at.unix == b.at.unix);
    let batches =
        seconds.flat_map(|facts| facts.split_inclusive(|fact| fact.kind == FactKind::Reset));
    items.extend(batches.map(|facts| (facts[0].at.unix, Item::Facts(facts))));

    let rests = claims.iter().filter(|claim| claim.kind == ClaimKind::Rested);
    items.extend(rests.map(|rest| (rest.start.unix, Item::RestBegins)));

    items.extend(hours.work.pairs().map(|(start, _)| (start, Item::Work)));
    items.extend(minutes_of(&hours.work).map(|(_, end)| (end, Item::Work)));
    let uncounted = hours.screen.without(&hours.work);
    for part in [uncounted.within(&hours.struck), uncounted.without(&hours.struck)] {
        items.extend(minutes_of(&part).map(|(start, end)| (end, Item::Uncounted(end - start))));
    }
    items.sort_by_key(|(time, _)| *time);
    items
}

/// Cuts the intervals at each whole minute.
fn minutes_of(intervals: &Intervals) -> impl Iterator<Item = (UnixTime, UnixTime)> {
    intervals.pairs().flat_map(|(start, end)| {
        let minutes = start / MINUTE..=(end - 1) / MINUTE;
        minutes.map(move |minute| (start.max(minute * MINUTE), end.min((minute + 1) * MINUTE)))
    })
}
