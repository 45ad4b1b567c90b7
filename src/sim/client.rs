//! The agents, other than Claude Code, that a scenario can open a session in.

#[derive(Clone, Copy, Debug)]
pub enum Client {
    Codex,
    Gemini,
    Copilot,
    Opencode,
    Pi,
}

pub const CLIENTS: [Client; 5] =
    [Client::Codex, Client::Gemini, Client::Copilot, Client::Opencode, Client::Pi];

impl Client {
    pub fn name(self) -> &'static str {
        match self {
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
            Self::Pi => "pi",
        }
    }
}
