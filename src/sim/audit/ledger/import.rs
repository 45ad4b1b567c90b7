//! What an import of the shell's history adds, as docs/days.md has it.

use super::{Fact, FactKind, Ledger};
use crate::time::{MINUTE, Seconds, UnixTime, Zone};

impl Ledger {
    pub fn add_to_history(&mut self, time: UnixTime, characters: usize) {
        self.history.push((time, characters.min(200)));
    }

    pub fn import_history(&mut self, now: UnixTime, machine: &Zone) {
        let mut history = self.history.clone();
        history.retain(|&(time, _)| time <= now);
        history.sort_unstable();
        for &(time, characters) in &history {
            let date = machine.stamp(time).waking_day();
            let is_known = self.facts_around(time, 2).any(|fact| {
                matches!(fact.kind, FactKind::Command { .. } | FactKind::Imported { .. })
            });
            let is_dated_early = self.facts_around(time, MINUTE).any(|fact| {
                matches!(fact.kind, FactKind::Command { characters: seen, .. } if seen.min(200) == characters)
                    && history.iter().all(|(listed, _)| (listed - fact.at.unix).abs() > 2)
            });
            if !is_known && !is_dated_early && !self.peaks.contains_key(&date.0.into()) {
                let at = self.zone_lived_at(time, machine).stamp(time);
                self.tell(at, FactKind::Imported { characters });
            }
        }
    }

    fn facts_around(&self, time: UnixTime, distance: Seconds) -> impl Iterator<Item = &Fact> {
        self.reported.range(time - distance..=time + distance).flat_map(|(_, facts)| facts)
    }
}
