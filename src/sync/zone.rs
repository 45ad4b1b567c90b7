//! Finds out which of two machines is in the person's time zone. A shell on a dev box cannot always
//! tell that it is remote, as after `sudo -i` or in a browser's terminal, but a sync can.

use std::io::{self, Read};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::lines::Lines;
use super::machine::ThisMachine;
use crate::hours::{Kind, ZONE_LASTS};
use crate::journal::line;
use crate::os::files;
use crate::replay::Entry;
use crate::state::writer::{self, Writer};
use crate::time::{DAY, Day, Stamp, UnixTime, Zone};

/// Input at a machine's own screen shows for this many dates that a person sits at it.
const DATES_A_SCREEN_LASTS: i32 = 30;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    pub utc_offset: i32,
    standing: Standing,
}

/// How much speaks for a machine's zone being the person's, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
enum Standing {
    /// Its events are marked as remote.
    Remote,
    /// It keeps UTC all year, as a server does until somebody gives it a zone.
    Utc,
    Zoned,
    /// It has lately had input at a screen.
    AtScreen,
}

/// The side that begins a sync is more likely to be the one that the person sits at.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Begins,
    Answers,
}

impl Place {
    /// Describes this machine to one whose clock has that offset.
    ///
    /// Fails if the recent part of the journal is needed and cannot be read.
    pub fn of(machine: ThisMachine, their_offset: i32) -> Result<Self> {
        let utc_offset = machine.world.now.utc_offset;
        let standing = if machine.journal.is_always_remote() {
            Standing::Remote
        } else if utc_offset != their_offset && has_screen(machine)? {
            Standing::AtScreen
        } else if keeps_utc(machine) {
            Standing::Utc
        } else {
            Standing::Zoned
        };
        Ok(Self { utc_offset, standing })
    }

    /// Describes the machine that begins a sync. Its own shell may know that it is remote.
    pub fn of_beginner(machine: ThisMachine, theirs: Self) -> Result<Self> {
        let utc_offset = machine.world.now.utc_offset;
        if machine.world.is_remote() {
            return Ok(Self { utc_offset, standing: Standing::Remote });
        }
        // A screen would make no difference, so the journal is not searched for one.
        let is_settled = theirs.standing == Standing::Remote;
        Self::of(machine, if is_settled { utc_offset } else { theirs.utc_offset })
    }

    /// Has this machine's events marked as remote if the other's zone is the person's, and no
    /// longer if the person has come to this one's. `own_after` is as for `become_remote`.
    pub fn settle(
        self,
        theirs: Self,
        side: Side,
        machine: ThisMachine,
        own_after: Option<UnixTime>,
    ) -> Result<()> {
        if self.utc_offset == theirs.utc_offset {
            if theirs.standing != Standing::Remote && !keeps_utc(machine) {
                machine.journal.stop_being_always_remote();
            }
            return Ok(());
        }
        let gives_way = match self.standing {
            Standing::Remote | Standing::AtScreen => false,
            Standing::Utc => theirs.standing >= Standing::Zoned,
            Standing::Zoned => theirs.standing >= Standing::Zoned && side == Side::Answers,
        };
        if gives_way { become_remote(machine, own_after) } else { Ok(()) }
    }
}

/// Does for a folder what `settle` does for a machine. A folder cannot say which side is which, so
/// only a machine that keeps UTC gives way, to recent work in person in another zone.
pub fn settle_with_lines(
    lines: &Lines,
    machine: ThisMachine,
    own_after: Option<UnixTime>,
) -> Result<()> {
    if !keeps_utc(machine) {
        return Ok(());
    }
    let recent = machine.world.now.unix - ZONE_LASTS;
    let entries: Vec<Entry> = lines.iter().filter_map(|text| line::parse_line(text)).collect();
    let mut events = entries.iter().filter_map(Entry::event);
    let Some(elsewhere) = events
        .find(|event| !event.is_remote && event.at.utc_offset != 0 && event.at.unix >= recent)
    else {
        return Ok(());
    };
    let theirs = Place { utc_offset: elsewhere.at.utc_offset, standing: Standing::Zoned };
    Place::of(machine, theirs.utc_offset)?.settle(theirs, Side::Begins, machine, own_after)
}

fn keeps_utc(machine: ThisMachine) -> bool {
    let now = machine.world.now.unix;
    [now, now + 120 * DAY, now + 240 * DAY]
        .into_iter()
        .all(|time| machine.world.zone.stamp(time).utc_offset == 0)
}

fn has_screen(machine: ThisMachine) -> Result<bool> {
    let today = Day::of(machine.world.now.unix);
    for date in today.plus(-DATES_A_SCREEN_LASTS).through(today).rev() {
        let entries = machine.journal.entries_on(date)?;
        let mut input =
            entries.iter().filter_map(Entry::event).filter(|event| event.kind == Kind::Here);
        if input.any(|event| !event.is_remote && is_in_zone(event.at, &machine.world.zone)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_in_zone(at: Stamp, zone: &Zone) -> bool {
    zone.stamp(at.unix) == at
}

/// Marks this machine's events as remote, from now on and back to `own_after`. An earlier line may
/// have come from a machine that was in this zone with the person.
fn become_remote(machine: ThisMachine, own_after: Option<UnixTime>) -> Result<()> {
    let own_after = own_after.unwrap_or(0);
    let files = &machine.journal.files;
    let writer = machine.journal.state.wait_for_writer()?;
    for date in files.dates()?.into_iter().filter(|&date| date >= Day::of(own_after)) {
        let marked = mark_lines(machine, date, own_after, &writer);
        marked.map_err(|error| writer::unwritable(&files.file(date), &error))?;
    }
    files.mark_as_changed();
    drop(writer);
    machine.journal.become_always_remote()
}

/// Rewrites a date's file with the mark on this machine's own lines, and no other byte changed.
fn mark_lines(
    machine: ThisMachine,
    date: Day,
    own_after: UnixTime,
    writer: &Writer,
) -> io::Result<()> {
    let path = machine.journal.files.file(date);
    let (mut old_file, _) = files::open(&path)?;
    let mut bytes = Vec::new();
    old_file.read_to_end(&mut bytes)?;
    let mut marked = Vec::new();
    for row in bytes.split_inclusive(|&byte| byte == b'\n') {
        let at = line::parse(row).next().as_ref().and_then(time_if_unmarked);
        if at.is_some_and(|at| at.unix > own_after && is_in_zone(at, &machine.world.zone)) {
            marked.extend([row.trim_ascii_end(), b" remote=1\n"].concat());
        } else {
            marked.extend(row);
        }
    }
    if marked == bytes {
        return Ok(());
    }
    writer.replace(&path, &marked)?;
    // Hooks take no lock, so one may have added to the old file meanwhile.
    io::copy(&mut old_file, &mut writer::open_private(&path, |options| options.append(true))?)?;
    Ok(())
}

fn time_if_unmarked(entry: &Entry) -> Option<Stamp> {
    match entry {
        Entry::Event(event) if !event.is_remote => Some(event.at),
        Entry::Correction(correction) if !correction.is_remote => Some(correction.at),
        _ => None,
    }
}
