//! Reads what a transcript has gained since the last refresh.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::reader::{Reader, parse};
use super::record::{Parsed, Record, Signal};
use super::{Agent, Habits};
use crate::fatigue::{Act, Event, Kind, SessionId};
use crate::hash::hash;
use crate::os::lines::{Line, Position, Stopped, fetch};
use crate::os::{Deadline, files};
use crate::time::{HOUR, Seconds, UnixTime, Zone};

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
        agent: &dyn Agent,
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

        let (mut position, session, mut events) = (self.position, session_of(path), Vec::new());
        let stopped = position.scan(&file, deadline, |line| {
            if !matches!(line, Line::Bytes { bytes, .. } if agent.may_have_signals(bytes)) {
                return false;
            }
            match parse(agent, line) {
                Parsed::Record(record) => self.take(record, session, zone, &mut events),
                Parsed::Irrelevant => {}
                Parsed::Unreadable => return false,
            }
            while events.pop_if(|event| event.is_too_late_to_report(now)).is_some() {}
            true
        });
        self.position = position;
        self.finished = (stopped.ok()? == Stopped::AtTheEnd).then_some(version);
        self.anchor = self.read_anchor(&file).ok()?;
        Some(events)
    }

    /// None until the whole transcript has been read, when a figure could be too low.
    pub fn habits(&self) -> Option<&Habits> {
        self.finished.map(|_| &self.habits)
    }

    /// All that follows from one record, wherever it came from.
    fn take(&mut self, record: Record, session: SessionId, zone: &Zone, events: &mut Vec<Event>) {
        self.reader.read(record, |finding| {
            let time = finding.time;
            self.habits.observe(time, &finding.signal);
            let Signal::Act(act) = finding.signal else { return };
            if act == Act::Work {
                if self
                    .last_work
                    .is_some_and(|last| last <= time && last / WORK_SLOT == time / WORK_SLOT)
                {
                    return;
                }
                self.last_work = Some(time);
            }
            events.push(Event {
                at: zone.stamp(time),
                kind: Kind::Session { act, session, id: finding.event_id(act) },
            });
        });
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
