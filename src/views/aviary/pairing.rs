//! Which session each agent's process has open.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::survey::Survey;
use crate::os::processes::Process;
use crate::sources::agents::{SessionInfo, SessionState};
use crate::store::SessionFile;
use crate::time::UnixTime;

pub struct Pair {
    pub cursor: SessionState,
    /// It went by the folder, and the same agent runs there twice.
    pub is_a_guess: bool,
}

/// By pid. Codex, Gemini and Copilot do not say which process they are, so the newest process in a
/// folder takes the newest session there.
pub fn pair(running: &[(&Process, &str)], survey: &Survey) -> BTreeMap<u32, Pair> {
    // A file from before the process started is about another.
    let started = |process: &Process| survey.real_now - process.uptime - 2;
    let earliest = running.iter().map(|(it, _)| started(it)).min().unwrap_or(UnixTime::MAX);
    let recent =
        survey.store.cursors::<SessionState>().take_while(|(written, _)| *written >= earliest);
    let mut free: Vec<_> = recent.filter(|(_, cursor)| cursor.is_attended()).collect();
    let mut newest_first = running.to_vec();
    newest_first.sort_by_key(|(process, _)| (process.uptime, Reverse(process.pid)));

    let pair = |(process, agent): (&Process, &str)| {
        if let Some(cursor) = shown_by(process, started(process), survey) {
            return Some((process.pid, Pair { cursor, is_a_guess: false }));
        }
        let is_its_own = |(written, SessionState { window, .. }): &(UnixTime, SessionState)| {
            let is_here = window.agent == agent && window.folder == process.folder;
            *written >= started(process) && window.pid.map_or(is_here, |pid| pid == process.pid)
        };
        let has_a_twin = running.iter().any(|&(it, name)| {
            it.pid != process.pid && name == agent && it.folder == process.folder
        });
        let recency = |cursor: &SessionState| {
            if has_a_twin && cursor.window.pid.is_none() {
                cursor.began
            } else {
                Some(cursor.read_at)
            }
        };
        let index = (0..free.len())
            .rev()
            .filter(|&it| is_its_own(&free[it]))
            .max_by_key(|&it| recency(&free[it].1))?;
        let (_, cursor) = free.remove(index);
        Some((process.pid, Pair { is_a_guess: has_a_twin && cursor.window.pid.is_none(), cursor }))
    };
    newest_first.into_iter().filter_map(pair).collect()
}

/// What its status line says, which it does before the session has any record.
fn shown_by(process: &Process, started: UnixTime, survey: &Survey) -> Option<SessionState> {
    let file = SessionFile::Window(process.pid);
    let is_its_own = survey.store.written_at(file)? >= started;
    let window: Option<SessionInfo> =
        if is_its_own { survey.store.session_file(file) } else { None };
    let mut cursor = SessionState::default();
    cursor.window = window?;
    Some(cursor)
}
