//! What this machine offers to any peer: all of its lines, but for input that is far from any work.
//! The digests are of those lines alone, so that not even a hash tells of the others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::lines::{Layer, Lines, digest, stamp_of};
use super::machine::ThisMachine;
use super::plan::Digests;
use crate::hash::hash;
use crate::hours::NearWork;
use crate::replay::Entry;
use crate::state::{DeletedBy, Slot, StateFile, StateFolder};
use crate::time::{Day, UnixTime};

type KnownDates = BTreeMap<i32, KnownDate>;
pub const KNOWN_DATES: StateFile<KnownDates> = StateFile::keyed("local/synced", DeletedBy::Forget);

/// The digests of one date. The names are short because years of these are read in each round.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct KnownDate {
    /// The version of the file that they were made from.
    #[serde(rename = "v")]
    version: u64,
    #[serde(rename = "w")]
    work: Option<u64>,
    #[serde(rename = "i")]
    input: KnownInput,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum KnownInput {
    /// The date has no `here` line.
    Absent,
    /// It has some, and which of them travel has yet to be worked out.
    Unsorted,
    /// A hash of all that decides which of them travel, and then the digest of those that do.
    Sorted(u64, Option<u64>),
}

/// The digests of all that is offered, from a time on.
#[derive(Default)]
pub struct Offer {
    work: Digests,
    input: Digests,
}

/// Picks the offered lines of one layer, on the dates that it was made for.
pub enum Sieve {
    Work,
    Input(NearWork),
}

impl Offer {
    /// Works out the digests, and saves them. It reads only the files that have changed since the
    /// last time, and those around them.
    ///
    /// Fails if one of those cannot be read.
    pub fn of(machine: ThisMachine, since: UnixTime) -> Result<Self> {
        let file = known_dates(machine.journal.state);
        let before = file.read().unwrap_or_default();
        let known = brought_up_to_date(&before, machine, since)?;
        if known != before {
            let _ = file.save(&known);
        }
        Ok(Self::from_known(known))
    }

    /// Does as `of` does but saves nothing, so that a sync which is then refused counts as none.
    pub fn on_trial(machine: ThisMachine, since: UnixTime) -> Result<Self> {
        let before = known_dates(machine.journal.state).read().unwrap_or_default();
        brought_up_to_date(&before, machine, since).map(Self::from_known)
    }

    fn from_known(known: KnownDates) -> Self {
        let mut offer = Self::default();
        for (date, found) in known {
            offer.work.extend(found.work.map(|digest| (Day(date), digest)));
            if let KnownInput::Sorted(_, Some(digest)) = found.input {
                offer.input.insert(Day(date), digest);
            }
        }
        offer
    }

    pub fn digests(&self, layer: Layer) -> &Digests {
        match layer {
            Layer::Work => &self.work,
            Layer::Input => &self.input,
        }
    }
}

/// Says when a sync last found the journal changed, by the real clock. No line that is dated later
/// has come from another machine. Returns `None` if there has been no sync.
pub fn last_made(state: StateFolder) -> Option<UnixTime> {
    known_dates(state).written_at()
}

fn known_dates(state: StateFolder<'_>) -> Slot<'_, KnownDates> {
    KNOWN_DATES.named(state, "digests")
}

impl KnownDate {
    fn of(lines: &Lines, version: u64) -> Self {
        let (input, work): (Vec<_>, Vec<_>) =
            lines.iter().partition(|line| Layer::of(line) == Layer::Input);
        let input = if input.is_empty() { KnownInput::Absent } else { KnownInput::Unsorted };
        Self { version, work: digest(work), input }
    }
}

fn brought_up_to_date(
    before: &KnownDates,
    machine: ThisMachine,
    since: UnixTime,
) -> Result<KnownDates> {
    let files = &machine.journal.files;
    let versions: BTreeMap<Day, u64> =
        files.dates()?.into_iter().map(|date| (date, files.version(date))).collect();
    let mut known = KnownDates::new();
    for (&date, version) in versions.range(Day::of(since)..) {
        let version = version ^ since.max(date.start()) as u64;
        let found = match before.get(&date.0) {
            Some(&found) if found.version == version => found,
            _ => KnownDate::of(&machine.lines_on(date, since)?, version),
        };
        known.insert(date.0, found);
    }
    sort_input(&mut known, &versions, machine, since)?;
    Ok(known)
}

/// Works out which input travels, on each date where that may have changed.
fn sort_input(
    known: &mut KnownDates,
    versions: &BTreeMap<Day, u64>,
    machine: ThisMachine,
    since: UnixTime,
) -> Result<()> {
    let rules = &machine.settings.rules.hours;
    let rules_hash = hash(&[format!("{rules:?}").as_bytes()]);
    let mut stale = BTreeMap::new();
    for (&date, found) in known.iter().filter(|(_, found)| found.input != KnownInput::Absent) {
        let around = versions.range(NearWork::dates_bearing_on(Day(date), rules));
        // The versions are hashes already, so their sum changes with any of them.
        let basis = around.fold(rules_hash, |basis, (_, &version)| basis.wrapping_add(version));
        if !matches!(found.input, KnownInput::Sorted(then, _) if then == basis) {
            stale.insert(Day(date), basis);
        }
    }
    let sieve = Sieve::new(Layer::Input, stale.keys(), machine)?;
    for (date, basis) in stale {
        let input = KnownInput::Sorted(basis, digest(&sieve.pick(&machine.lines_on(date, since)?)));
        known.entry(date.0).and_modify(|found| found.input = input);
    }
    Ok(())
}

impl Sieve {
    /// Fails if a file that bears on one of the dates cannot be read.
    pub fn new<'a>(
        layer: Layer,
        dates: impl IntoIterator<Item = &'a Day>,
        machine: ThisMachine,
    ) -> Result<Self> {
        if layer == Layer::Work {
            return Ok(Self::Work);
        }
        let rules = &machine.settings.rules.hours;
        let mut needed = BTreeSet::new();
        for &date in dates {
            let around = NearWork::dates_bearing_on(date, rules);
            needed.extend(around.start().through(*around.end()));
        }
        let near_work = NearWork::on(needed, rules, |date| {
            Ok(machine.journal.entries_on(date)?.iter().filter_map(Entry::event).copied().collect())
        });
        near_work.map(Self::Input)
    }

    pub fn pick(&self, held: &Lines) -> Lines {
        held.iter().filter(|line| self.lets_through(line)).cloned().collect()
    }

    fn lets_through(&self, line: &str) -> bool {
        match self {
            Self::Work => Layer::of(line) == Layer::Work,
            Self::Input(near_work) => {
                Layer::of(line) == Layer::Input
                    && stamp_of(line).is_some_and(|at| near_work.holds(at.unix))
            }
        }
    }
}
