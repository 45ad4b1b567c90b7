//! Gives this machine's zone to remote work that has no other, such as a dev box's imported past.
//!
//! Remote work is scored in the zone of the work in person before it. Where there is none, a date's
//! first event gets a copy in this zone, which then counts in its place on every machine.

use std::collections::BTreeSet;

use anyhow::Result;

use super::machine::ThisMachine;
use super::zone;
use crate::hours::{Event, Site, UnplacedWork, ZONE_LASTS};
use crate::journal::line::REMOTE_MARK;
use crate::replay::Entry;
use crate::state::{DeletedBy, StateFile, StateFolder};
use crate::time::Day;

/// The earliest date for which remote work has come in since any was placed. It is stored because
/// the sync that brings the work may break off.
pub const UNPLACED_FROM: StateFile<Day> = StateFile::single("local/unplaced", DeletedBy::Forget);

/// Notes that these lines of a date are about to come in.
///
/// Fails if the state folder cannot be written.
pub fn note_arrival(date: Day, lines: &[&str], state: StateFolder) -> Result<()> {
    let file = UNPLACED_FROM.of(state);
    if lines.iter().any(|line| line.ends_with(REMOTE_MARK))
        && file.read().is_none_or(|earliest| date < earliest)
    {
        file.save(&date)?;
    }
    Ok(())
}

/// Places the remote work that has come in, and says whether any needed it.
///
/// Fails if the journal cannot be read or written.
pub fn place_remote_work(machine: ThisMachine) -> Result<bool> {
    let file = UNPLACED_FROM.of(machine.journal.state);
    let Some(earliest) = file.read() else { return Ok(false) };
    if machine.journal.is_remote() || zone::is_server(machine) {
        return Ok(false);
    }
    let copies = placed_copies(earliest, machine)?;
    machine.journal.append(&copies)?;
    file.delete();
    Ok(!copies.is_empty())
}

fn placed_copies(earliest: Day, machine: ThisMachine) -> Result<Vec<Entry>> {
    let ThisMachine { world, journal, .. } = machine;
    let mut dates_to_read = BTreeSet::new();
    for date in journal.files.dates()? {
        if date >= earliest && journal.files.has_any_text(date, &[REMOTE_MARK])? {
            dates_to_read.extend(Day::of(date.start() - ZONE_LASTS).through(date));
        }
    }

    let mut unplaced = UnplacedWork::default();
    let mut copies = Vec::new();
    for date in dates_to_read {
        let events = journal.entries_on(date)?.iter().filter_map(Entry::event).copied().collect();
        if let Some(event) = unplaced.first_among(events)
            && date >= earliest
        {
            let at = world.zone.stamp(event.at.unix);
            copies.push(Entry::Event(Event { at, site: Site::Placed, ..event }));
        }
    }
    Ok(copies)
}
