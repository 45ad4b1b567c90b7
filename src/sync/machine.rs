//! This machine's side of any sync: what it holds, and what it takes in.

use std::os::unix::fs::MetadataExt;

use anyhow::Result;

use super::lines::{self, Lines};
use super::traffic::Moved;
use super::{placing, zone};
use crate::disabled::{self, DisabledSpans};
use crate::hash::hash;
use crate::hours::Claim;
use crate::journal::{Journal, line};
use crate::os::{World, files, machine};
use crate::replay::Entry;
use crate::settings::{self, Settings};
use crate::state::StateFolder;
use crate::time::{Day, UnixTime};

#[derive(Clone, Copy)]
pub struct ThisMachine<'a> {
    pub world: &'a World,
    pub settings: &'a Settings,
    pub journal: &'a Journal<'a>,
    pub has_desktop: DesktopCheck,
}

/// Says whether the machine with that state folder has a desktop, which the watcher keeps track of.
pub type DesktopCheck = fn(StateFolder) -> bool;

impl ThisMachine<'_> {
    /// Gives an id that differs between machines, even if one's state folder is a copy of the other's.
    ///
    /// Fails if the state folder cannot be written.
    pub fn id(self) -> Result<u64> {
        let local = self.journal.state.path.join("local");
        if !local.exists() {
            // Taking the lock makes the folder.
            self.journal.state.wait_for_writer()?;
        }
        let folder = local.metadata()?;
        Ok(hash(&[
            &machine::key_among_clones().to_le_bytes(),
            &folder.ino().to_le_bytes(),
            format!("{:?}", folder.created().ok()).as_bytes(),
        ]))
    }

    /// Brings up to date what decides how lines are taken in. The config file may have been edited
    /// since the last hook.
    ///
    /// Fails if the state folder cannot be written.
    pub fn prepare(self) -> Result<()> {
        zone::prepare(self)?;
        if settings::load_from_files(self.world).disabled {
            disabled::note_disabled(self.journal.state, None, self.world.now.unix);
        }
        Ok(())
    }

    /// Reads all the lines that it holds for a date, including those that it keeps to itself.
    pub fn lines_on(self, date: Day, since: UnixTime) -> Result<Lines> {
        let mut bytes = files::read(&self.journal.files.file(date))?.unwrap_or_default();
        let is_being_written = date >= Day::of(self.world.now.unix);
        if line::parse_open_line(line::open_line(&bytes), is_being_written).is_some() {
            bytes.push(b'\n');
        }
        Ok(lines::shareable_on(date, &bytes, since))
    }

    /// Adds those of the offered lines that it does not hold, apart from any for a time in which
    /// the bird was disabled. Both sets have to be shareable lines of that date.
    ///
    /// Fails if the date's file cannot be written, or would grow too large.
    pub fn take(self, date: Day, held: &Lines, offered: &Lines) -> Result<Moved> {
        let disabled = DisabledSpans::read(self.journal.state);
        let mut new: Vec<&str> = offered.difference(held).map(String::as_str).collect();
        new.retain(|line| !is_for_disabled_time(line, &disabled));
        if new.is_empty() {
            return Ok(Moved::default());
        }
        let all = held | offered;
        self.journal.state.check_ownership()?;
        zone::learn_from(&new, &all, self)?;
        placing::note_arrival(date, &new, self.journal.state)?;
        self.journal.files.append_lines(date, &(new.join("\n") + "\n"))?;
        Ok(Moved::of(&new, &all))
    }
}

fn is_for_disabled_time(line: &str, disabled: &DisabledSpans) -> bool {
    if !lines::stamp_of(line).is_some_and(|at| disabled.cover_whole_bird(at.unix)) {
        return false;
    }
    // A correction is dated at its start, and may be about a time that counts here too.
    match line::parse_line(line).and_then(Entry::into_correction) {
        Some(correction) if correction.claim == Claim::Undo => false,
        Some(correction) => disabled.cover_whole_bird(correction.end()),
        None => true,
    }
}
