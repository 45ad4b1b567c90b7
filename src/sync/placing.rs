//! Gives this machine's zone to remote work that has no other, such as a dev box's imported past.
//!
//! Remote work is scored in the zone of the work in person before it. Where there is none, a date's
//! first event gets an unmarked copy in this zone, which then counts in its place on every machine.

use std::collections::BTreeSet;

use anyhow::Result;

use super::lines::REMOTE_MARK;
use super::machine::ThisMachine;
use super::zone;
use crate::hours::{Event, UnplacedWork, ZONE_LASTS};
use crate::replay::Entry;
use crate::time::Day;

/// Places the remote work of these days, and says whether any needed it.
///
/// Fails if the journal cannot be read or written.
pub fn place_remote_work(days: &BTreeSet<Day>, machine: ThisMachine) -> Result<bool> {
    let ThisMachine { world, journal, .. } = machine;
    if journal.is_remote() || zone::is_server(machine) {
        return Ok(false);
    }
    // A day may reach into the dates on either side of it in UTC.
    let dates: BTreeSet<Day> =
        days.iter().flat_map(|day| day.plus(-1).through(day.next())).collect();
    let mut remote_dates = BTreeSet::new();
    let mut dates_to_read = BTreeSet::new();
    for date in dates {
        if journal.files.has_text(date, REMOTE_MARK)? {
            remote_dates.insert(date);
            dates_to_read.extend(Day::of(date.start() - ZONE_LASTS).through(date));
        }
    }

    let mut unplaced = UnplacedWork::default();
    let mut copies = Vec::new();
    for date in dates_to_read {
        let events = journal.entries_on(date)?.iter().filter_map(Entry::event).copied().collect();
        if let Some(event) = unplaced.first_among(events)
            && remote_dates.contains(&date)
            && world.zone.stamp(event.at.unix) != event.at
        {
            copies.push(Entry::Event(Event::new(world.zone.stamp(event.at.unix), event.kind)));
        }
    }
    journal.append(&copies)?;
    Ok(!copies.is_empty())
}
