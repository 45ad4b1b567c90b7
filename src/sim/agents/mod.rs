//! Each agent's twin, which acts out sessions in the shapes that the agent really writes and sends.
//!
//! A new agent needs a file here that defines its `TWIN`, and a line in `TWINS`.

mod call;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;
mod pi;
mod session;
mod twin;
mod verb;

pub use self::call::{Call, Ending};
pub use self::session::{Output, Session};
pub use self::twin::{Quirks, Refusal, Twin};
pub use self::verb::SessionVerb;

/// A session is Claude Code's unless a step opens it in another agent.
pub const CLAUDE: &Twin = &claude::TWIN;

/// Lists every twin. The soak picks from these by position, so their order shapes each seed's life.
pub const TWINS: &[&Twin] =
    &[CLAUDE, &codex::TWIN, &gemini::TWIN, &copilot::TWIN, &opencode::TWIN, &pi::TWIN];
