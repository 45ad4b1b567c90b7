//! Keeps a server's UTC from passing for the person's zone. Its shells cannot always tell that they
//! are remote, as after `sudo -i` or in a browser's terminal, but a sync shows the person elsewhere.
//!
//! The server then marks its lines as remote. It changes none: each earlier one gets a marked copy,
//! which counts in its place on every machine, including one that has the original already.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::lines::{Lines, marked_copy};
use super::machine::ThisMachine;
use super::offer;
use crate::hours::ZONE_LASTS;
use crate::journal::line;
use crate::replay::Entry;
use crate::state::{Dated, DeletedBy, StateFile};
use crate::time::{DAY, Day, MINUTE, UnixTime};

pub const OWN_AFTER: StateFile<OwnAfter> =
    StateFile::single("local/own-after", DeletedBy::forget_in_part::<OwnAfter>());

/// Reykjavik and Accra keep UTC today, but in 1905 each had a time of its own.
const IN_1905: UnixTime = -2_050_000_000;

/// On a server, every unmarked line in UTC that is dated later is its own. An earlier one may be
/// from a winter in London.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct OwnAfter(UnixTime);

impl Dated for OwnAfter {
    fn since(self, time: UnixTime) -> Option<Self> {
        Some(Self(self.0.max(time)))
    }
}

/// Has a server begin to tell its own lines from those that it takes, and any other machine stop
/// marking its lines. This comes before a sync leaves any trace.
///
/// Fails if the state folder cannot be written.
pub fn prepare(machine: ThisMachine) -> Result<()> {
    let file = OWN_AFTER.of(machine.journal.state);
    if !is_server(machine) {
        machine.journal.stop_being_always_remote();
        file.delete();
        return Ok(());
    }
    if file.read().is_some() {
        return Ok(());
    }
    file.save(&OwnAfter(latest_possible_sync(machine)))
}

/// Goes through the `new` lines that this machine is about to take, among `all` those of a date.
///
/// Fails if it is a server, and its journal or its state folder cannot be written.
pub fn learn_from(new: &[&str], all: &Lines, machine: ThisMachine) -> Result<()> {
    let file = OWN_AFTER.of(machine.journal.state);
    let Some(OwnAfter(mut own_after)) = file.read() else { return Ok(()) };
    let now = machine.world.now.unix;
    if new.iter().any(|text| shows_person_elsewhere(text, now)) {
        machine.journal.become_always_remote()?;
        add_marked_copies(machine, own_after)?;
        // A hook that began before the mark was set may have yet to write.
        own_after = own_after.max(now - MINUTE);
    }
    let times = new.iter().filter_map(|text| time_if_unmarked_utc(text, all));
    file.save_if_changed(&OwnAfter(times.fold(own_after, UnixTime::max)))
}

/// Says whether nobody has given this machine a place for its zone, or sat at it.
pub fn is_server(machine: ThisMachine) -> bool {
    let now = machine.world.now.unix;
    let times = [IN_1905, now, now + 120 * DAY, now + 240 * DAY];
    times.into_iter().all(|time| machine.world.zone.stamp(time).utc_offset == 0)
        && !(machine.has_desktop)(machine.journal.state)
}

fn latest_possible_sync(machine: ThisMachine) -> UnixTime {
    match offer::last_made(machine.journal.state) {
        Some(time) => time,
        // `forget` deletes what would tell of one.
        None if machine.journal.remembered_from() > 0 => machine.world.now.unix,
        None => 0,
    }
}

fn shows_person_elsewhere(text: &str, now: UnixTime) -> bool {
    let Some(Entry::Event(event)) = line::parse_line(text) else { return false };
    !event.is_remote() && event.at.utc_offset != 0 && event.at.unix >= now - ZONE_LASTS
}

fn add_marked_copies(machine: ThisMachine, own_after: UnixTime) -> Result<()> {
    let files = &machine.journal.files;
    for date in files.dates()?.into_iter().filter(|&date| date >= Day::of(own_after)) {
        let lines = machine.lines_on(date, own_after + 1)?;
        let unmarked = lines.iter().filter(|text| time_if_unmarked_utc(text, &lines).is_some());
        let copies: String = unmarked.map(|text| marked_copy(text) + "\n").collect();
        if !copies.is_empty() {
            files.append_lines(date, &copies)?;
        }
    }
    Ok(())
}

/// Gives the time of an event or a correction in UTC that has no mark, and no marked copy in `lines`.
fn time_if_unmarked_utc(text: &str, lines: &Lines) -> Option<UnixTime> {
    let at = match line::parse_line(text)? {
        Entry::Event(event) if !event.is_remote() => event.at,
        Entry::Correction(correction) if !correction.is_remote => correction.at,
        _ => return None,
    };
    (at.utc_offset == 0 && !lines.contains(&marked_copy(text))).then_some(at.unix)
}
