//! What is remembered of a session between hook calls. Each call advances it by the transcript's
//! new lines, and by any event that the call itself brings.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::reader::{Reader, parse};
use super::transcript_entry::{Parsed, Signal, TranscriptEntry};
use super::{Activity, Agent, Doing, Payload, SessionInfo, Transcripts, TriggerStats, seek};
use crate::hash::hash;
use crate::hours::{AgentName, Event, SessionId};
use crate::os::lines::{Line, Position, Stopped, fetch};
use crate::os::{Deadline, files, process};
use crate::time::{DAY, MINUTE, UnixTime, Zone};

/// This many bytes before the position must be unchanged for the file to count as the same one.
const FINGERPRINT_BYTES: u64 = 4096;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionState {
    position: Position,
    /// A hash of the bytes just before `position`, which shows whether the file has been replaced.
    #[serde(rename = "anchor")]
    fingerprint: u64,
    pub read_at: UnixTime,
    pub began: Option<UnixTime>,
    pub window: SessionInfo,
    pub activity: Activity,
    /// The last call came from a hook, which cannot draw the bird.
    pub is_unshown: bool,
    /// The file as it was when last read to its end.
    finished: Option<FileVersion>,
    reader: Reader,
    #[serde(rename = "habits")]
    trigger_stats: TriggerStats,
    last_work: Option<UnixTime>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct FileVersion {
    inode: u64,
    bytes: u64,
    modified: (i64, i64),
}

/// One call from an agent's hook or status line.
pub struct HookCall<'a> {
    window: SessionInfo,
    session: SessionId,
    agent: AgentName,
    format: Option<Transcripts>,
    entry: Option<TranscriptEntry>,
    zone: &'a Zone,
    now: UnixTime,
    pub deadline: Option<Deadline>,
}

impl<'a> HookCall<'a> {
    /// None if the payload names no session.
    pub fn of(agent: &dyn Agent, payload: Payload, zone: &'a Zone, now: UnixTime) -> Option<Self> {
        let window = payload.window(agent)?;
        Some(Self {
            session: window.session_id(),
            agent: AgentName::new(agent.name())?,
            window,
            format: agent.transcripts(),
            entry: payload.entry,
            zone,
            now,
            deadline: None,
        })
    }

    pub fn window(&self) -> &SessionInfo {
        &self.window
    }
}

impl SessionState {
    /// Returns the new events, or none if the state has not changed and need not be saved.
    pub fn advance(&mut self, mut call: HookCall) -> Option<Vec<Event>> {
        let mut events = Vec::new();
        let transcript = call.format.zip(call.window.transcript.as_deref());
        let has_read = transcript
            .and_then(|(format, path)| self.read_new_lines(format, path, &call, &mut events))
            .is_some();
        if let Some(entry) = call.entry.take() {
            self.reader.seen.recall(call.now);
            self.apply(entry, &call, &mut events);
        } else if !has_read {
            return None;
        }
        self.read_at = call.now;
        self.began.get_or_insert(call.now);
        self.window = call.window.after(&self.window);
        Some(events)
    }

    /// None until the whole transcript has been read, since the counts could be too low till then.
    pub fn trigger_stats(&self) -> Option<&TriggerStats> {
        (self.finished.is_some() || self.position.offset == 0).then_some(&self.trigger_stats)
    }

    pub fn is_attended(&self) -> bool {
        !self.reader.is_unattended
    }

    /// Whether the agent was busy within the last minute, and is not waiting for the person.
    pub fn is_at_work(&self, now: UnixTime) -> bool {
        let is_busy = |(doing, time)| {
            matches!(doing, Doing::Thinking | Doing::Calling)
                && (0..=MINUTE).contains(&(now - time))
        };
        self.is_attended() && !self.reader.is_asking && self.activity.latest.is_some_and(is_busy)
    }

    /// Whether this session was the command that a shell ran from `started` until now. If its
    /// process is not known, the session must have begun in that time.
    pub fn has_closed_since(&self, started: UnixTime) -> bool {
        let has_gone =
            self.window.pid.map_or(self.began >= Some(started), |pid| !process::exists(pid));
        self.is_attended() && self.activity.asked_at >= Some(started) && has_gone
    }

    /// When it asked for a permission that it may still be waiting for.
    pub fn asking_since(&self) -> Option<UnixTime> {
        self.reader.is_asking.then_some(self.read_at)
    }

    /// Returns none if the file is unchanged or cannot be read.
    fn read_new_lines(
        &mut self,
        format: Transcripts,
        path: &Path,
        call: &HookCall,
        events: &mut Vec<Event>,
    ) -> Option<()> {
        let (file, metadata) = files::open(path).ok()?;
        let version = FileVersion::of(&metadata);
        let now = call.now;
        if self.finished == Some(version) {
            return None;
        }
        if self.position.offset > 0 && self.read_fingerprint(&file).ok() != Some(self.fingerprint) {
            *self = Self::default();
        }
        self.reader.seen.recall(now);

        let mut position = self.position;
        let words: Vec<Finder> = format.keywords.iter().map(Finder::new).collect();
        let mut run_began_at = None;
        let mut visit = |line: Line| {
            let has_a_keyword = |bytes: &[u8]| words.iter().any(|word| word.find(bytes).is_some());
            if !matches!(line, Line::Bytes { bytes, .. } if has_a_keyword(bytes)) {
                return false;
            }
            match parse(format, line, &mut self.reader.parser) {
                Parsed::Entry(entry) => {
                    // A run that began and ended between two reads never drew a status line, so a
                    // script started it, and its events are dropped.
                    match (entry.signals.first(), run_began_at) {
                        (Some((_, Signal::RunBegan)), _) => run_began_at = Some(events.len()),
                        (Some((_, Signal::RunEnded)), Some(began)) => events.truncate(began),
                        _ => {}
                    }
                    self.apply(entry, call, events);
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
        let stopped = position.scan(&file, call.deadline, visit);
        self.position = position;
        self.finished = (stopped.ok()? == Stopped::AtTheEnd).then_some(version);
        self.fingerprint = self.read_fingerprint(&file).ok()?;
        Some(())
    }

    /// Updates the state from one entry, and adds the entry's events.
    fn apply(&mut self, entry: TranscriptEntry, call: &HookCall, events: &mut Vec<Event>) {
        self.activity.note(&entry);
        self.reader.read(entry, |finding| {
            self.trigger_stats.observe(finding.time, &finding.signal);
            if let Some(kind) = finding.event(call.session, call.agent, &mut self.last_work) {
                events.push(Event::new(call.zone.stamp(finding.time), kind));
            }
        });
    }

    fn read_fingerprint(&self, file: &File) -> io::Result<u64> {
        let end = self.position.offset;
        Ok(hash(&[&fetch(file, end.saturating_sub(FINGERPRINT_BYTES)..end)?]))
    }
}

impl FileVersion {
    fn of(file: &Metadata) -> Self {
        Self { inode: file.ino(), bytes: file.len(), modified: (file.mtime(), file.mtime_nsec()) }
    }
}
