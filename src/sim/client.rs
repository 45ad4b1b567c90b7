//! The agents that a scenario can open a session in.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Client {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Opencode,
    Pi,
}

/// Claude Code comes first.
pub const CLIENTS: [Client; 6] =
    [Client::Claude, Client::Codex, Client::Gemini, Client::Copilot, Client::Opencode, Client::Pi];

impl Client {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
            Self::Pi => "pi",
        }
    }
}
