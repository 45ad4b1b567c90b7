//! Reads what a transcript has gained since the last refresh.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Habits;
use super::reader::{Finding, Reader};
use super::signal::{Signal, may_have_signals};
use crate::fatigue::{Act, Event, Kind, SessionId};
use crate::files;
use crate::hash::hash;
use crate::lines::{Line, Position, Stopped, fetch};
use crate::time::{HOUR, Seconds, UnixTime, Zone};
use crate::world::Deadline;

/// The bytes before the cursor that must be unchanged for the file to be the same one.
const ANCHOR_BYTES: u64 = 4096;
/// Work is thinned to the earliest of each slot this long.
const WORK_SLOT: Seconds = 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    position: Position,
    anchor: u64,
    read_at: UnixTime,
    /// The file as it was when last read to its end.
    finished: Option<Version>,
    reader: Reader,
    habits: Habits,
    last_work: Option<UnixTime>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Version {
    inode: u64,
    bytes: u64,
    modified: (i64, i64),
}

/// Names a transcript's cursor and its session.
pub fn transcript_key(path: &Path) -> u64 {
    hash(&[path.as_os_str().as_bytes()])
}

pub fn session_of(transcript: &Path) -> SessionId {
    SessionId(transcript_key(transcript) as u32)
}

impl Cursor {
    /// The new events; none if the cursor has not moved and need not be saved.
    pub fn advance(
        &mut self,
        path: &Path,
        zone: &Zone,
        now: UnixTime,
        deadline: Option<Deadline>,
    ) -> Option<Vec<Event>> {
        let (file, metadata) = files::open(path).ok()?;
        let version = Version::of(&metadata);
        // Under a clock that was far ahead, everything read was dropped as too late.
        let clock_went_back = self.read_at > now + HOUR;
        if self.finished == Some(version) && !clock_went_back {
            return None;
        }
        if clock_went_back || self.read_anchor(&file).ok() != Some(self.anchor) {
            *self = Self::default();
        }
        self.read_at = now;
        self.reader.seen.recall(now);

        let session = session_of(path);
        let mut events = Vec::new();
        let (mut position, mut reader) = (self.position, std::mem::take(&mut self.reader));
        let stopped = position.scan(&file, deadline, |line| {
            let is_worth_reading =
                matches!(line, Line::Bytes { bytes, .. } if may_have_signals(bytes));
            is_worth_reading
                && reader.read(line, |finding| {
                    self.habits.observe(finding.time, &finding.signal);
                    let event = self.event(&finding, session, zone);
                    events.extend(event.filter(|event| !event.is_too_late_to_report(now)));
                })
        });
        (self.position, self.reader) = (position, reader);
        self.finished = (stopped.ok()? == Stopped::AtTheEnd).then_some(version);
        self.anchor = self.read_anchor(&file).ok()?;
        Some(events)
    }

    /// None until the whole transcript has been read, when a figure could be too low.
    pub fn habits(&self) -> Option<&Habits> {
        self.finished.map(|_| &self.habits)
    }

    fn event(&mut self, finding: &Finding, session: SessionId, zone: &Zone) -> Option<Event> {
        let (&Signal::Act(act), time) = (&finding.signal, finding.time) else { return None };
        let kind = Kind::Session { act, session, id: finding.event_id(act) };
        if act == Act::Work {
            if self
                .last_work
                .is_some_and(|last| last <= time && last / WORK_SLOT == time / WORK_SLOT)
            {
                return None;
            }
            self.last_work = Some(time);
        }
        Some(Event { at: zone.stamp(time), kind })
    }

    fn read_anchor(&self, file: &File) -> io::Result<u64> {
        let end = self.position.offset;
        Ok(hash(&[&fetch(file, end.saturating_sub(ANCHOR_BYTES)..end)?]))
    }
}

impl Version {
    fn of(file: &Metadata) -> Self {
        Self { inode: file.ino(), bytes: file.len(), modified: (file.mtime(), file.mtime_nsec()) }
    }
}
