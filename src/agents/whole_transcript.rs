//! Reads a transcript from its first line, for `canary import`.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::Agent;
use super::reader::{Reader, parse};
use super::transcript_entry::{Parsed, Signal, TURN};
use crate::hash::hash;
use crate::hours::{AgentName, Kind, SessionId};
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
    let mut last_work = None;
    // Copilot's file does not say who began a run. A script sends one prompt, so a run's events
    // are held until it has had a second.
    let mut held = Vec::new();
    let mut turns_awaited: u32 = 0;
    let read_line = |line: Line| {
        let Parsed::Entry(entry) = parse(format, line, &mut reader.parser) else {
            return true;
        };
        if let Some((_, Signal::RunBegan)) = entry.signals.first() {
            held.clear();
            turns_awaited = 2;
        }
        reader.read(entry, |finding| {
            if finding.signal == TURN {
                turns_awaited = turns_awaited.saturating_sub(1);
            }
            if let Some(kind) = finding.event(session, agent, &mut last_work) {
                held.push((finding.time, kind));
            }
        });
        if turns_awaited == 0 {
            held.drain(..).for_each(|(time, kind)| sink(time, kind));
        }
        true
    };
    Position::default().scan(&files::open(path)?.0, None, read_line)?;
    Ok(())
}
