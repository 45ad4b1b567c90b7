//! What is remembered of a session between hook calls. Each call advances it by the transcript's
//! new lines, and by any event that the call itself brings.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::finding::{Finding, Origin};
use super::reader::{Listener, Reader, Scan};
use super::transcript_entry::{Parsed, TranscriptEntry};
use super::{Activity, Agent, Doing, Payload, SessionInfo, Transcripts, TriggerStats, seek};
use crate::hash::hash;
use crate::hours::{AgentName, Event, SessionId};
use crate::os::lines::{Position, Stopped, fetch};
use crate::os::{Deadline, files, process};
use crate::state::Dated;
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
    #[serde(rename = "window")]
    pub info: SessionInfo,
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
    info: SessionInfo,
    session: SessionId,
    agent: AgentName,
    format: Option<Transcripts>,
    entry: Option<TranscriptEntry>,
    zone: &'a Zone,
    now: UnixTime,
    pub deadline: Option<Deadline>,
}

impl<'a> HookCall<'a> {
    /// Prepares the call that a payload asks for.
    ///
    /// Returns `None` if the payload names no session.
    pub fn of(agent: &dyn Agent, payload: Payload, zone: &'a Zone, now: UnixTime) -> Option<Self> {
        let info = payload.session_info(agent)?;
        Some(Self {
            session: info.session_id(),
            agent: agent.journal_name(),
            info,
            format: agent.transcripts(),
            entry: payload.entry,
            zone,
            now,
            deadline: None,
        })
    }

    pub fn session_info(&self) -> &SessionInfo {
        &self.info
    }
}

impl SessionState {
    /// Takes in a call, and returns the new events.
    ///
    /// Returns `None` if the state has not changed and need not be saved.
    pub fn advance(&mut self, mut call: HookCall) -> Option<Vec<Event>> {
        let mut events = Vec::new();
        let mut has_changed = false;
        if let Some(format) = call.format
            && let Some(path) = &call.info.transcript
        {
            // A transcript appears only with its first entry, and the next call tries again.
            has_changed = self.read_new_lines(format, path, &call, &mut events).unwrap_or(false);
        }
        if let Some(entry) = call.entry.take() {
            let (reader, mut recorder) = self.reader_and_recorder(&call, &mut events);
            reader.seen.recall(call.now);
            reader.read(Parsed::Entry(entry), &mut recorder);
            has_changed = true;
        }
        if !has_changed {
            return None;
        }
        self.read_at = call.now;
        self.began.get_or_insert(call.now);
        self.info = call.info.after(&self.info);
        Some(events)
    }

    /// Returns the counts that the bird's triggers need.
    ///
    /// Returns `None` until the whole transcript has been read, since they could be too low.
    pub fn trigger_stats(&self) -> Option<&TriggerStats> {
        let is_partly_read = self.finished.is_none() && self.position.offset > 0;
        if is_partly_read { None } else { Some(&self.trigger_stats) }
    }

    pub fn is_attended(&self) -> bool {
        !self.reader.is_unattended
    }

    /// Returns whether the agent was busy within the last minute, and is not waiting for the person.
    pub fn is_at_work(&self, now: UnixTime) -> bool {
        let Some((doing, time)) = self.activity.latest else { return false };
        let is_busy = matches!(doing, Doing::Thinking | Doing::Calling);
        let is_recent = (0..=MINUTE).contains(&(now - time));
        is_busy && is_recent && self.is_attended() && !self.reader.is_asking
    }

    /// Returns whether this session was the command that a shell ran from `started` until now. If
    /// its process is not known, the session must have begun in that time.
    pub fn has_closed_since(&self, started: UnixTime) -> bool {
        let has_gone =
            self.info.pid.map_or(self.began >= Some(started), |pid| !process::exists(pid));
        self.is_attended() && self.activity.asked_at >= Some(started) && has_gone
    }

    /// Returns when it asked for a permission that it may still be waiting for.
    pub fn asking_since(&self) -> Option<UnixTime> {
        if self.reader.is_asking { Some(self.read_at) } else { None }
    }

    /// Reads what the transcript has gained, and returns whether the file had changed.
    fn read_new_lines(
        &mut self,
        format: Transcripts,
        path: &Path,
        call: &HookCall,
        events: &mut Vec<Event>,
    ) -> io::Result<bool> {
        let (file, metadata) = files::open(path)?;
        let version = FileVersion::of(&metadata);
        if self.finished == Some(version) {
            return Ok(false);
        }
        if self.position.offset > 0 && self.read_fingerprint(&file).ok() != Some(self.fingerprint) {
            *self = Self::default();
        }

        let mut position = self.position;
        let (reader, mut recorder) = self.reader_and_recorder(call, events);
        reader.seen.recall(call.now);
        let Transcripts { parse_entry, keywords, .. } = format;
        let scan = Scan { file: &file, parse_entry, keywords, deadline: call.deadline };
        if format.is_in_time_order && version.bytes > position.offset + seek::LONG {
            // The first lines say whose session it is.
            let first_chunk = Scan { deadline: Some(Deadline::after(Duration::ZERO)), ..scan };
            reader.read_lines(first_chunk, &mut position, &mut recorder)?;
            let unread = position.offset..version.bytes;
            position.offset = seek::start_of(call.now - DAY, format, &file, unread);
        }
        let stopped = reader.read_lines(scan, &mut position, &mut recorder);
        // A run that has not ended is the one that made this call, which a script's never does.
        reader.run.settle(Origin::Person, &mut recorder);

        self.position = position;
        self.finished = if stopped? == Stopped::AtTheEnd { Some(version) } else { None };
        self.fingerprint = self.read_fingerprint(&file)?;
        Ok(true)
    }

    /// Lends out the reader, and a listener that writes to the rest of the state.
    fn reader_and_recorder<'a>(
        &'a mut self,
        call: &'a HookCall<'a>,
        events: &'a mut Vec<Event>,
    ) -> (&'a mut Reader, Recorder<'a>) {
        let Self { reader, activity, trigger_stats, last_work, .. } = self;
        (reader, Recorder { call, activity, trigger_stats, last_work, events })
    }

    fn read_fingerprint(&self, file: &File) -> io::Result<u64> {
        let end = self.position.offset;
        Ok(hash(&[&fetch(file, end.saturating_sub(FINGERPRINT_BYTES)..end)?]))
    }
}

impl Dated for SessionState {
    /// Returns `None` if the session has not been used since `time`.
    fn since(mut self, time: UnixTime) -> Option<Self> {
        if self.read_at < time {
            return None;
        }
        self.began = self.began.max(Some(time));
        self.activity.latest.take_if(|(_, at)| *at < time);
        self.activity.asked_at.take_if(|at| *at < time);
        self.last_work.take_if(|at| *at < time);
        if let Some(version) = &mut self.finished {
            // A version that no longer matches costs one more look at the end of the file.
            version.modified = version.modified.max((time, 0));
        }
        self.reader.forget_before(time);
        self.trigger_stats = TriggerStats::default();
        Some(self)
    }
}

/// Updates a session's state from what the reader finds, and collects the events.
struct Recorder<'a> {
    call: &'a HookCall<'a>,
    activity: &'a mut Activity,
    trigger_stats: &'a mut TriggerStats,
    last_work: &'a mut Option<UnixTime>,
    events: &'a mut Vec<Event>,
}

impl Listener for Recorder<'_> {
    fn on_line(&mut self, parsed: &Parsed, is_attended: bool) {
        self.activity.on_line(parsed, is_attended);
    }

    fn on_finding(&mut self, finding: Finding) {
        self.trigger_stats.observe(finding.time, &finding.signal);
        if finding.is_rewritten {
            // Only an import, which reads the journal, can tell whether it is there already.
            return;
        }
        if let Some(kind) = finding.event(self.call.session, self.call.agent, self.last_work) {
            self.events.push(Event::new(self.call.zone.stamp(finding.time), kind));
        }
    }
}

impl FileVersion {
    fn of(file: &Metadata) -> Self {
        Self { inode: file.ino(), bytes: file.len(), modified: (file.mtime(), file.mtime_nsec()) }
    }
}
