//! What this machine remembers of the agents' sessions.

use super::{SessionInfo, SessionState};
use crate::state::{Declaration, DeletedBy, StateFile};
use crate::time::UnixTime;

/// How far each session has been read, by the session's key. `forget` keeps a session that is
/// still in use, which would be miscounted without it.
pub const SESSION_STATES: StateFile<SessionState> =
    StateFile::keyed("local/cursors", DeletedBy::forget_in_part::<SessionState>());
/// The session that each process shows, by its pid.
pub const OPEN_SESSIONS: StateFile<SessionInfo> =
    StateFile::keyed("local/windows", DeletedBy::Forget);
/// When each agent last sent something unknown, if it has since its last turn.
pub const UNKNOWN_PAYLOADS: StateFile<UnixTime> =
    StateFile::keyed("local/misread", DeletedBy::Forget);

pub const FILES: &[Declaration] =
    &[SESSION_STATES.declaration, OPEN_SESSIONS.declaration, UNKNOWN_PAYLOADS.declaration];
