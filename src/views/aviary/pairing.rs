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
    pub is_guess: bool,
}

/// A stored session, with the time at which its file was written.
type Candidate = (UnixTime, SessionState);

/// Finds the session of each process, by pid. Codex, Gemini and Copilot do not say which process
/// they are, so the newest process in a folder takes the newest session there.
pub fn pair(
    running: &[(&Process, &str)],
    journal: &Journal,
    real_now: UnixTime,
) -> BTreeMap<u32, Pair> {
    let starts = running.iter().map(|(process, _)| start_of(process, real_now));
    let earliest = starts.min().unwrap_or(UnixTime::MAX);
    let recent =
        SESSION_STATES.latest_first(journal.state).take_while(|(written, _)| *written >= earliest);
    let mut free: Vec<Candidate> = recent.filter(|(_, session)| session.is_attended()).collect();
    let mut newest_first = running.to_vec();
    newest_first.sort_by_key(|(process, _)| (process.uptime, Reverse(process.pid)));

    let mut pairs = BTreeMap::new();
    for (process, agent) in newest_first {
        let has_twin = running.iter().any(|&(other, name)| {
            other.pid != process.pid && name == agent && other.folder == process.folder
        });
        let seeker = Seeker { process, agent, started: start_of(process, real_now), has_twin };
        if let Some(session) = seeker.named_by_status_line(journal) {
            pairs.insert(process.pid, Pair { session, is_guess: false });
        } else if let Some(pair) = seeker.take_newest(&mut free) {
            pairs.insert(process.pid, pair);
        }
    }
    pairs
}

/// Returns the earliest time at which the process may have started.
fn start_of(process: &Process, real_now: UnixTime) -> UnixTime {
    real_now - process.uptime - 2
}

/// A process whose session is being looked for.
struct Seeker<'a> {
    process: &'a Process,
    agent: &'a str,
    /// A file that was written before this time is about another process.
    started: UnixTime,
    /// Another process of the same agent runs in the same folder.
    has_twin: bool,
}

impl Seeker<'_> {
    /// Returns the session that its status line has named, which it does even before the first turn.
    fn named_by_status_line(&self, journal: &Journal) -> Option<SessionState> {
        let file = OPEN_SESSIONS.named(journal.state, &self.process.pid.to_string());
        let is_current = file.written_at()? >= self.started;
        let mut session = SessionState::default();
        session.info = file.read()?;
        if is_current { Some(session) } else { None }
    }

    /// Takes the newest of the free sessions that could be this process's.
    fn take_newest(&self, free: &mut Vec<Candidate>) -> Option<Pair> {
        let index = (0..free.len())
            .rev()
            .filter(|&index| self.could_own(&free[index]))
            .max_by_key(|&index| self.recency(&free[index].1))?;
        let (_, session) = free.remove(index);
        Some(Pair { is_guess: self.is_guess(&session), session })
    }

    fn could_own(&self, (written, SessionState { info, .. }): &Candidate) -> bool {
        let is_match = match info.pid {
            Some(pid) => pid == self.process.pid,
            None => info.agent == self.agent && info.folder == self.process.folder,
        };
        is_match && *written >= self.started
    }

    fn is_guess(&self, session: &SessionState) -> bool {
        self.has_twin && session.info.pid.is_none()
    }

    /// Twins go by when their sessions began, so that they do not swap as each takes its turn.
    fn recency(&self, session: &SessionState) -> Option<UnixTime> {
        if self.is_guess(session) { session.began } else { Some(session.read_at) }
    }
}
