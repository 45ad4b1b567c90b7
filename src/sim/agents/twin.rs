//! All that the simulator knows of one agent. No field has a default, so a new twin must fill each.

use serde_json::Value;

use super::session::{Output, Session};
use super::verb::SessionVerb;

#[derive(Debug)]
pub struct Twin {
    /// This names the agent in `session NAME in AGENT` and in `canary hook AGENT`.
    pub name: &'static str,
    /// Gives the file of the session with this id, below the home. It is `None` if there is none.
    pub file: Option<fn(&str) -> String>,
    /// Gives what the agent writes and sends when something happens in a session.
    pub play: fn(&mut Session, &SessionVerb) -> Vec<Output>,
    /// Gives what `canary statusline` is sent for a session.
    pub status_payload: fn(&Session) -> Value,
    pub quirks: Quirks,
}

/// What an agent lets the bird know, which decides what the audit expects it to count.
#[derive(Debug)]
pub struct Quirks {
    /// Without a transcript to read again, a session is remembered only by its stored state.
    pub has_transcript: bool,
    pub clear_is_turn: bool,
    /// A nudge looks like a script's prompt, until a person has typed in the session.
    pub nudge_looks_scripted: bool,
    pub asks_permission: bool,
    pub tells_of_interrupt: bool,
    pub tells_of_call_before_running: bool,
    pub tells_of_failed_edit: bool,
    pub refusal: Refusal,
}

/// How an agent tells that the person refused a tool call.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// The call has a result, which says that it was refused.
    AsResult,
    AsInterrupt,
    /// Nothing is told, so the next call in that turn passes for the one asked about.
    Untold,
}

impl Twin {
    pub fn is_claude(&self) -> bool {
        self.name == "claude"
    }
}
