//! Works out what has to be sent. It reads no file.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::Lines;
use crate::hash::hash;
use crate::time::Day;

/// A hash of each date's lines. A date with none is left out.
pub type Digests = BTreeMap<Day, u64>;

/// Hashes the digests into one, which stands for a whole journal.
pub fn total(digests: &Digests) -> u64 {
    let bytes = digests
        .iter()
        .flat_map(|(date, digest)| [date.0 as u64, *digest])
        .flat_map(u64::to_le_bytes);
    hash(&[&bytes.collect::<Vec<u8>>()])
}

/// Lists the dates whose digests differ. The latest is first, so that a sync which is cut short has
/// brought what the score needs most.
pub fn dates_that_differ(ours: &Digests, theirs: &Digests) -> Vec<Day> {
    let dates: BTreeSet<Day> = ours.keys().chain(theirs.keys()).copied().collect();
    dates.into_iter().rev().filter(|date| ours.get(date) != theirs.get(date)).collect()
}

/// Lists the lines of `offered` that `known` lacks.
pub fn lacking<'a>(known: &'a Lines, offered: &'a Lines) -> Vec<&'a str> {
    offered.difference(known).map(String::as_str).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sync::lines::digest;

    type Journal = BTreeMap<Day, Lines>;

    fn digests(journal: &Journal) -> Digests {
        journal.iter().map(|(&date, lines)| (date, digest(lines).unwrap())).collect()
    }

    /// Returns how many dates had to be compared line by line.
    fn sync(machines: &mut [Journal], a: usize, b: usize) -> usize {
        let dates = dates_that_differ(&digests(&machines[a]), &digests(&machines[b]));
        for date in &dates {
            for (to, from) in [(a, b), (b, a)] {
                let [known, offered] =
                    [to, from].map(|it| machines[it].get(date).cloned().unwrap_or_default());
                machines[to]
                    .entry(*date)
                    .or_default()
                    .extend(lacking(&known, &offered).into_iter().map(String::from));
            }
        }
        dates.len()
    }

    fn any_journal() -> impl Strategy<Value = Journal> {
        prop::collection::btree_map(
            (0..5).prop_map(Day),
            prop::collection::btree_set("[a-c]{1,2}", 1..5),
            0..4,
        )
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn syncs_in_any_order_end_at_the_union_and_another_round_sends_nothing(
            mut machines in prop::collection::vec(any_journal(), 2..6),
            strays in prop::collection::vec((0..6usize, 0..6usize), 0..8),
            pairs in Just((0..36).collect::<Vec<usize>>()).prop_shuffle(),
        ) {
            let mut union = Journal::new();
            for (date, lines) in machines.iter().flatten() {
                union.entry(*date).or_default().extend(lines.clone());
            }
            let count = machines.len();
            let every_pair = || pairs.iter().map(|pair| (pair / 6, pair % 6));
            for (a, b) in strays.into_iter().chain(every_pair()) {
                sync(&mut machines, a % count, b % count);
            }
            prop_assert!(machines.iter().all(|it| *it == union && total(&digests(it)) == total(&digests(&union))));
            prop_assert!(every_pair().all(|(a, b)| sync(&mut machines, a % count, b % count) == 0));
        }
    }
}
