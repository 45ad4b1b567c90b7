//! Decides whether a session works or waits, and since when. It does no input or output.

use super::marks::Marks;
use super::session::{Session, State};
use crate::agents::{Activity, Doing};
use crate::os::processes::Process;
use crate::time::{Seconds, UnixTime};

/// An agent that only sits at its prompt uses less of a core than this.
const BUSY_PERCENT: f64 = 5.0;
/// A call that has started no process after this long is probably asking for permission.
const PERMISSION_GUESS_AFTER: Seconds = 8;

pub struct StateSince {
    pub state: State,
    pub since: Option<UnixTime>,
    pub guessed: bool,
}

impl StateSince {
    pub const STOPPED: Self = Self { state: State::Stopped, since: None, guessed: false };

    fn known(state: State, since: Option<UnixTime>) -> Self {
        Self { state, since, guessed: false }
    }

    pub fn from_activity(
        activity: &Activity,
        process: &Process,
        table: &[Process],
        now: UnixTime,
    ) -> Self {
        match activity.latest {
            Some((Doing::Calling, time))
                if now - time > PERMISSION_GUESS_AFTER
                    && !has_child_within(now - time, process, table) =>
            {
                Self { state: State::Waiting, since: Some(time), guessed: true }
            }
            Some((Doing::Calling | Doing::Thinking, time)) => {
                Self::known(State::Working, activity.asked_at.or(Some(time)))
            }
            Some((Doing::Waiting, time)) => Self::known(State::Waiting, Some(time)),
            latest => Self::known(State::Idle, latest.map(|(_, time)| time)),
        }
    }

    /// Guesses from processor use. An agent that was busy at the survey `before` and has gone quiet
    /// has probably finished.
    pub fn guess(
        pid: u32,
        cpu_percent: f64,
        before: &[Session],
        marks: &mut Marks,
        now: UnixTime,
    ) -> Self {
        let was_busy =
            before.iter().find(|session| session.pid == pid && session.state == State::Working);
        if cpu_percent >= BUSY_PERCENT {
            marks.went_quiet.remove(&pid);
            let since = was_busy.and_then(|session| session.since).map_or(now, |since| since.unix);
            return Self { state: State::Working, since: Some(since), guessed: true };
        }
        if was_busy.is_some() {
            marks.went_quiet.entry(pid).or_insert(now);
        }
        let since = marks.went_quiet.get(&pid).copied();
        let state = if since.is_some() { State::Waiting } else { State::Idle };
        Self { state, since, guessed: true }
    }
}

/// Returns whether the process has a child that started within the last so many seconds.
fn has_child_within(seconds: Seconds, process: &Process, table: &[Process]) -> bool {
    table.iter().any(|child| child.parent == process.pid && child.uptime <= seconds + 1)
}
