//! What can happen in a session of any agent.

use super::call::Call;

#[derive(Clone, Debug)]
pub enum SessionVerb {
    Nothing,
    Ask(String),
    /// A prompt that nobody typed: a plugin's, a hook's or a timer's, as each agent has them.
    Nudge(String),
    Answer,
    Tool(Call),
    Interrupt,
    Compact,
    Clear,
    Resume,
    /// Another file with the same entries takes the transcript's place.
    Replace,
}
