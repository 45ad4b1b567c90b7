//! All that is remembered of a session, and how it moves on: by what its transcript has gained
//! since the last call, and by the event that the call brings.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::reader::{Reader, parse};
use super::transcript_entry::{Parsed, Signal, TranscriptEntry};
use super::{Activity, Agent, Doing, Payload, SessionInfo, Transcripts, TriggerStats, seek};
use crate::fatigue::{AgentEventKind, AgentName, Event, Kind, SessionId};
use crate::hash::hash;
use crate::os::lines::{Line, Position, Stopped, fetch};
use crate::os::{Deadline, files, process};
use crate::time::{DAY, MINUTE, Seconds, UnixTime, Zone};

/// The bytes before the cursor that must be unchanged for the file to be the same one.
const ANCHOR_BYTES: u64 = 4096;
/// Work is thinned to the earliest of each slot this long.
pub(super) const WORK_SLOT: Seconds = 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionState {
    position: Position,
    anchor: u64,
    pub read_at: UnixTime,
    pub began: Option<UnixTime>,
    pub window: SessionInfo,
    pub activity: Activity,
    /// It was last fed by a hook, which draws nothing.
    pub is_unshown: bool,
    /// The file as it was when last read to its end.
    finished: Option<Version>,
    reader: Reader,
    habits: TriggerStats,
    last_work: Option<UnixTime>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Version {
    inode: u64,
    bytes: u64,
    modified: (i64, i64),
}

/// One call about a session.
pub struct HookCall<'a> {
    window: SessionInfo,
    origin: (SessionId, AgentName),
    format: Option<Transcripts>,
    record: Option<TranscriptEntry>,
    zone: &'a Zone,
    now: UnixTime,
    pub deadline: Option<Deadline>,
}

impl<'a> HookCall<'a> {
    /// None if the payload names no session.
    pub fn of(agent: &dyn Agent, payload: Payload, zone: &'a Zone, now: UnixTime) -> Option<Self> {
        let (window, format, record) =
            (payload.window(agent)?, agent.transcripts(), payload.record);
        let origin = (window.session_id(), AgentName::new(agent.name())?);
        Some(Self { window, origin, format, record, zone, now, deadline: None })
    }

    pub fn window(&self) -> &SessionInfo {
        &self.window
    }
}

impl SessionState {
    /// The new events; none if the cursor has not moved and need not be saved.
    pub fn advance(&mut self, mut feed: HookCall) -> Option<Vec<Event>> {
        let (mut events, record) = (Vec::new(), feed.record.take());
        let transcript = feed.format.zip(feed.window.transcript.as_deref());
        let has_read =
            transcript.and_then(|(format, path)| self.read_on(format, path, &feed, &mut events));
        if let Some(record) = record {
            self.reader.seen.recall(feed.now);
            self.take(record, &feed, &mut events);
        } else {
            has_read?;
        }
        self.read_at = feed.now;
        self.began.get_or_insert(feed.now);
        self.window = feed.window.after(&self.window);
        Some(events)
    }

    /// None until the whole transcript has been read, when a figure could be too low.
    pub fn habits(&self) -> Option<&TriggerStats> {
        (self.finished.is_some() || self.position.offset == 0).then_some(&self.habits)
    }

    pub fn is_attended(&self) -> bool {
        !self.reader.is_unattended
    }

    /// Its latest record is recent, and is no ending and no question.
    pub fn is_at_work(&self, now: UnixTime) -> bool {
        let is_busy = |(doing, time)| {
            matches!(doing, Doing::Thinking | Doing::Calling)
                && (0..=MINUTE).contains(&(now - time))
        };
        self.is_attended() && !self.reader.is_asking && self.activity.latest.is_some_and(is_busy)
    }

    /// Whether it was the program that a shell ran from `started` until now. Where its process is
    /// not known, it has to have begun in that time.
    pub fn has_closed_since(&self, started: UnixTime) -> bool {
        let has_gone =
            self.window.pid.map_or(self.began >= Some(started), |pid| !process::exists(pid));
        self.is_attended() && self.activity.asked_at >= Some(started) && has_gone
    }

    /// When it asked for a permission that it may still be waiting for.
    pub fn asking_since(&self) -> Option<UnixTime> {
        self.reader.is_asking.then_some(self.read_at)
    }

    fn read_on(
        &mut self,
        format: Transcripts,
        path: &Path,
        feed: &HookCall,
        events: &mut Vec<Event>,
    ) -> Option<()> {
        let (file, metadata) = files::open(path).ok()?;
        let (version, now) = (Version::of(&metadata), feed.now);
        if self.finished == Some(version) {
            return None;
        }
        if self.position.offset > 0 && self.read_anchor(&file).ok() != Some(self.anchor) {
            *self = Self::default();
        }
        self.reader.seen.recall(now);

        let (mut position, words) = (self.position, format.telling_words.iter().map(Finder::new));
        let words: Vec<Finder> = words.collect();
        let mut run_began_at = None;
        let mut visit = |line: Line| {
            let is_telling = |bytes: &[u8]| words.iter().any(|word| word.find(bytes).is_some());
            if !matches!(line, Line::Bytes { bytes, .. } if is_telling(bytes)) {
                return false;
            }
            match parse(format, line, &mut self.reader.parser) {
                Parsed::TranscriptEntry(record) => {
                    // A whole run between two reads drew no status line, so it was a script's.
                    match (record.signals.first(), run_began_at) {
                        (Some((_, Signal::RunBegan)), _) => run_began_at = Some(events.len()),
                        (Some((_, Signal::RunEnded)), Some(began)) => events.truncate(began),
                        _ => {}
                    }
                    self.take(record, feed, events);
                }
                Parsed::Irrelevant => {}
                Parsed::Unreadable => return false,
            }
            true
        };
        if format.is_in_time_order && version.bytes > position.offset + seek::LONG {
            // The first lines say whose session it is.
            position.scan(&file, Some(Deadline::after(Default::default())), &mut visit).ok()?;
            position.offset =
                seek::start_of(now - DAY, format, &file, position.offset..version.bytes);
        }
        let stopped = position.scan(&file, feed.deadline, visit);
        self.position = position;
        self.finished = (stopped.ok()? == Stopped::AtTheEnd).then_some(version);
        self.anchor = self.read_anchor(&file).ok()?;
        Some(())
    }

    /// All that follows from one record, wherever it came from.
    fn take(&mut self, record: TranscriptEntry, feed: &HookCall, events: &mut Vec<Event>) {
        self.activity.note(&record);
        let (session, agent) = feed.origin;
        self.reader.read(record, |finding| {
            let time = finding.time;
            self.habits.observe(time, &finding.signal);
            let Signal::AgentEventKind(act) = finding.signal else { return };
            if act == AgentEventKind::Work {
                if self
                    .last_work
                    .is_some_and(|last| last <= time && last / WORK_SLOT == time / WORK_SLOT)
                {
                    return;
                }
                self.last_work = Some(time);
            }
            let kind = Kind::Session { act, session, id: finding.event_id(act), agent };
            events.push(Event::new(feed.zone.stamp(time), kind));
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
