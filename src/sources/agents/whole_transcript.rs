//! Reads a transcript from its first line, for `canary import`.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::Agent;
use super::reader::{Reader, parse};
use super::session_state::WORK_SLOT;
use super::transcript_entry::{Parsed, Signal};
use crate::fatigue::{AgentEventKind, AgentName, Kind, SessionId};
use crate::hash::hash;
use crate::os::files;
use crate::os::lines::{Line, Position};
use crate::time::UnixTime;

/// Gives the events that the agent's hooks would have stored.
pub fn read_whole_transcript(
    agent: &dyn Agent,
    path: &Path,
    sink: &mut dyn FnMut(UnixTime, Kind),
) -> io::Result<()> {
    let (format, agent) =
        agent.transcripts().zip(AgentName::new(agent.name())).ok_or(io::ErrorKind::Unsupported)?;
    let session = SessionId(hash(&[path.as_os_str().as_bytes()]) as u32);
    let mut reader = Reader::default();
    let mut last_work_slot = None;
    // Copilot's file does not say who began a run. A script sends one prompt, so a run's events
    // are held until it has had a second.
    let mut held: Option<Vec<(UnixTime, Kind)>> = None;
    let mut turns_in_the_run = 0;
    let read_line = |line: Line| {
        let Parsed::Entry(entry) = parse(format, line, &mut reader.parser) else {
            return true;
        };
        if let Some((_, Signal::RunBegan)) = entry.signals.first() {
            (held, turns_in_the_run) = (Some(Vec::new()), 0);
        }
        reader.read(entry, |finding| {
            let Signal::Event(act) = finding.signal else { return };
            let slot = finding.time / WORK_SLOT;
            if act == AgentEventKind::Work && last_work_slot.replace(slot) == Some(slot) {
                return;
            }
            turns_in_the_run += u32::from(act == AgentEventKind::Turn);
            let event =
                (finding.time, Kind::Session { act, session, id: finding.event_id(act), agent });
            match &mut held {
                Some(events) if turns_in_the_run < 2 => events.push(event),
                _ => held
                    .take()
                    .into_iter()
                    .flatten()
                    .chain([event])
                    .for_each(|(time, kind)| sink(time, kind)),
            }
        });
        true
    };
    Position::default().scan(&files::open(path)?.0, None, read_line)?;
    Ok(())
}
