//! Sessions in each agent, in the shapes that it really writes and sends.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;
mod pi;
mod session;

pub use self::session::{Output, Session};
use super::client::Client;
use super::scenario::SessionVerb;
use crate::time::UnixTime;

/// What the session's agent writes and sends when this happens in it.
pub fn play(session: &mut Session, verb: &SessionVerb, now: UnixTime) -> Vec<Output> {
    session.now = now;
    match session.client {
        Client::Claude => claude::play(session, verb),
        Client::Codex => codex::play(session, verb),
        Client::Gemini => gemini::play(session, verb),
        Client::Copilot => copilot::play(session, verb),
        Client::Opencode => opencode::play(session, verb),
        Client::Pi => pi::play(session, verb),
    }
}
