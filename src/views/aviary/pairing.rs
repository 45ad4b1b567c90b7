//! Which session each agent's process has open.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::agents::SessionState;
use crate::agents::files::{OPEN_SESSIONS, SESSION_STATES};
use crate::journal::Journal;
use crate::os::processes::Process;
use crate::time::UnixTime;

pub struct Pair {
    pub session: SessionState,
    /// The match went by the folder, and the same agent runs there twice.
    pub is_a_guess: bool,
}

/// The session of each process, by pid. Codex, Gemini and Copilot do not say which process they
/// are, so the newest process in a folder takes the newest session there.
pub fn pair(
    running: &[(&Process, &str)],
    journal: &Journal,
    real_now: UnixTime,
) -> BTreeMap<u32, Pair> {
    // A file that was written before the process started is about another process.
    let started = |process: &Process| real_now - process.uptime - 2;
    let earliest =
        running.iter().map(|(process, _)| started(process)).min().unwrap_or(UnixTime::MAX);
    let recent =
        SESSION_STATES.latest_first(journal.state).take_while(|(written, _)| *written >= earliest);
    let mut free: Vec<_> = recent.filter(|(_, session)| session.is_attended()).collect();
    let mut newest_first = running.to_vec();
    newest_first.sort_by_key(|(process, _)| (process.uptime, Reverse(process.pid)));

    let pair = |(process, agent): (&Process, &str)| {
        if let Some(session) = named_by_status_line(process, started(process), journal) {
            return Some((process.pid, Pair { session, is_a_guess: false }));
        }
        let is_its_own = |(written, SessionState { window, .. }): &(UnixTime, SessionState)| {
            let is_here = window.agent == agent && window.folder == process.folder;
            *written >= started(process) && window.pid.map_or(is_here, |pid| pid == process.pid)
        };
        let has_a_twin = running.iter().any(|&(other, name)| {
            other.pid != process.pid && name == agent && other.folder == process.folder
        });
        let is_a_guess = |session: &SessionState| has_a_twin && session.window.pid.is_none();
        let recency = |session: &SessionState| {
            if is_a_guess(session) { session.began } else { Some(session.read_at) }
        };
        let index = (0..free.len())
            .rev()
            .filter(|&index| is_its_own(&free[index]))
            .max_by_key(|&index| recency(&free[index].1))?;
        let (_, session) = free.remove(index);
        Some((process.pid, Pair { is_a_guess: is_a_guess(&session), session }))
    };
    newest_first.into_iter().filter_map(pair).collect()
}

/// The session that the process's status line has named, which it does even before the first turn.
fn named_by_status_line(
    process: &Process,
    started: UnixTime,
    journal: &Journal,
) -> Option<SessionState> {
    let file = OPEN_SESSIONS.named(journal.state, &process.pid.to_string());
    let is_its_own = file.written_at()? >= started;
    let mut session = SessionState::default();
    session.window = file.read().filter(|_| is_its_own)?;
    Some(session)
}
