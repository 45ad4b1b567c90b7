//! What the two sides tell each other before any line moves, and the reasons to go no further.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::bird_settings::BirdSettings;
use super::lines::Lines;
use super::machine::ThisMachine;
use super::offer;
use crate::hash::hash;
use crate::hours::{Event, Kind};
use crate::journal::line;
use crate::os::files;
use crate::replay::Entry;
use crate::state::{DeletedBy, StateFile, StateFolder};
use crate::time::{MINUTE, PLAUSIBLE_TIMES, Seconds, UnixTime, span};

/// The ids of the machines that this one has synced with, whichever side began it.
pub const KNOWN_MACHINES: StateFile<BTreeSet<u64>> =
    StateFile::single("local/machines", DeletedBy::Purge);

const LARGEST_CLOCK_DIFFERENCE: Seconds = 10 * MINUTE;

/// What the side that begins says of itself.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub id: u64,
}

/// What the side that answers says of itself.
#[derive(Serialize, Deserialize)]
pub struct Introduction {
    pub id: u64,
    /// Whose state folder it is, and where, as in `me@devbox:/home/me/.canary`.
    pub folder: String,
    time: UnixTime,
    /// It has synced before, and never with the side that asks.
    pub is_synced_with_others: bool,
    pub settings: BirdSettings,
}

impl Introduction {
    pub fn of(machine: ThisMachine, hello: &Hello) -> Result<Self> {
        let state = machine.journal.state;
        let known = KNOWN_MACHINES.of(state).read().unwrap_or_default();
        let has_synced = !known.is_empty() || offer::last_made(state).is_some();
        Ok(Self {
            id: machine.id()?,
            folder: folder_name(machine),
            time: machine.world.later().unix,
            is_synced_with_others: has_synced && !known.contains(&hello.id),
            settings: BirdSettings::of(machine.world),
        })
    }

    /// Says how far its clock is ahead.
    ///
    /// Fails if that is enough to put its work at another time of the day.
    pub fn checked_clock_difference(&self, now: UnixTime) -> Result<Seconds> {
        let difference = self.time.clamp(*PLAUSIBLE_TIMES.start(), *PLAUSIBLE_TIMES.end()) - now;
        ensure!(
            difference.abs() <= LARGEST_CLOCK_DIFFERENCE,
            "{}, so nothing was synced; set the clock that is wrong, and sync again",
            describe_clock(difference)
        );
        Ok(difference)
    }
}

pub fn describe_clock(difference: Seconds) -> String {
    let side = if difference > 0 { "ahead of" } else { "behind" };
    format!("its clock is {} {side} this one", span(difference.abs()))
}

/// Notes that this machine syncs with that one.
pub fn remember(id: u64, state: StateFolder) -> Result<()> {
    let file = KNOWN_MACHINES.of(state);
    let mut known = file.read().unwrap_or_default();
    if known.insert(id) { file.save(&known) } else { Ok(()) }
}

/// Fails if this machine has no state folder. To make one would undo a purge, or put the journal
/// where no prompt looks for it.
pub fn check_state_folder(machine: ThisMachine) -> Result<()> {
    ensure!(
        is_state_folder(machine.journal.state.path),
        "there is no state folder at {}; run `canary setup` there, or if its shells set \
         CANARY_HOME, set that for a login with no terminal too, as at the top of ~/.bashrc or in ~/.zshenv",
        folder_name(machine)
    );
    Ok(())
}

fn is_state_folder(path: &Path) -> bool {
    if ["local", "journal", "config"].iter().any(|name| path.join(name).exists()) {
        return true;
    }
    // A purge leaves a folder that has the files of others in it.
    path.is_dir() && files::paths_in(path).next().is_none()
}

fn folder_name(machine: ThisMachine) -> String {
    let user = machine.world.non_empty("USER").map(|user| format!("{}@", user.display()));
    let system = rustix::system::uname();
    let host = system.nodename().to_string_lossy();
    format!("{}{host}:{}", user.unwrap_or_default(), machine.journal.state.path.display())
}

/// Hashes each event that has an id. Any other line, such as a minute in a call, can be in the
/// journals of two people by chance.
pub fn event_hashes(lines: &Lines) -> BTreeSet<u64> {
    let entries: Vec<Entry> = lines.iter().filter_map(|text| line::parse_line(text)).collect();
    let events = entries.iter().filter_map(Entry::event).filter(|event| has_id(event));
    events.map(|event| hash(&[&event.at.unix.to_le_bytes(), &event.key().to_le_bytes()])).collect()
}

fn has_id(event: &Event) -> bool {
    matches!(event.kind, Kind::Command { .. } | Kind::Session { id: Some(_), .. })
}
