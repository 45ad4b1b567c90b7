//! What this machine remembers of the agents' sessions.

use anyhow::Result;

use super::{SessionInfo, SessionState};
use crate::state::{Declaration, DeletedBy, StateFile, StateFolder};
use crate::time::UnixTime;

/// How far each session has been read, by the session's key. `forget` leaves it to
/// [`forget_before`], because a session that is still in use would be miscounted without it.
pub const SESSION_STATES: StateFile<SessionState> =
    StateFile::keyed("local/cursors", DeletedBy::Purge);
/// The session that each process shows, by its pid.
pub const OPEN_SESSIONS: StateFile<SessionInfo> =
    StateFile::keyed("local/windows", DeletedBy::Forget);
/// When each agent last sent something unknown, if it has since its last turn.
pub const UNKNOWN_PAYLOADS: StateFile<UnixTime> =
    StateFile::keyed("local/misread", DeletedBy::Forget);

pub const FILES: &[Declaration] =
    &[SESSION_STATES.declaration, OPEN_SESSIONS.declaration, UNKNOWN_PAYLOADS.declaration];

/// Deletes the sessions that were last used before `time`, and the earlier times in the others.
///
/// Fails if a file cannot be written or deleted.
pub fn forget_before(state: StateFolder, time: UnixTime) -> Result<()> {
    SESSION_STATES.rewrite_all(state, |session| session.since(time))
}
