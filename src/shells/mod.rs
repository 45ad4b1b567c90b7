//! The hooks for zsh, bash and fish. Each is a shell file here, with the binary's path filled in.

mod reply;
mod report;
pub mod script;
mod zsh_folder;

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub use self::reply::{LastShown, Reply};
pub use self::report::{LateLength, Report};
pub use self::zsh_folder::zsh_folder;
use crate::os::World;
use crate::text::means_off;

/// Variables by which an agent marks a shell that it types into. `CLAUDECODE` is not among them,
/// since a person's own terminal may have it too.
const AGENT_MARKS: [&str; 8] = [
    "ANTIGRAVITY_AGENT",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLINE_ACTIVE",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT",
    "CURSOR_AGENT",
    "GEMINI_CLI",
];
const PLACEHOLDER: &str = "'@CANARY@'";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Shell {
    Zsh,
    Bash,
    Fish,
}

impl Shell {
    pub const ALL: [Self; 3] = [Self::Zsh, Self::Bash, Self::Fish];

    pub fn hook(self, binary: &Path) -> Vec<u8> {
        let template = match self {
            Self::Zsh => include_str!("hook.zsh"),
            Self::Bash => include_str!("hook.bash"),
            Self::Fish => include_str!("hook.fish"),
        };
        let (before, after) = template.split_once(PLACEHOLDER).expect("each hook names the binary");
        [before.as_bytes(), &self.quote(binary.as_os_str().as_bytes()), after.as_bytes()].concat()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Zsh => "zsh",
            Self::Bash => "bash",
            Self::Fish => "fish",
        }
    }

    /// The line of an rc file that loads the hook.
    pub fn rc_line(self, program: &str) -> String {
        match self {
            Self::Fish => format!("{program} init fish | source"),
            _ => format!("eval \"$({program} init {})\"", self.name()),
        }
    }

    /// One word that the shell takes literally, whatever bytes it holds.
    pub fn quote(self, text: &[u8]) -> Vec<u8> {
        let mut word = vec![b'\''];
        for &byte in text {
            match (self, byte) {
                (Self::Fish, b'\'' | b'\\') => word.extend([b'\\', byte]),
                (_, b'\'') => word.extend(br"'\''"),
                _ => word.push(byte),
            }
        }
        word.push(b'\'');
        word
    }
}

/// The variable that shows this shell to be an agent's, and not the person's.
pub fn agent_mark(world: &World) -> Option<&'static str> {
    let is_on = |name: &&str| {
        world.non_empty(name).is_some_and(|value| !means_off(&value.to_string_lossy()))
    };
    AGENT_MARKS.into_iter().find(is_on)
}
