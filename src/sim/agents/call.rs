//! A tool call, in terms that fit any agent.

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Call {
    /// The tool's name in Claude Code.
    pub name: String,
    pub ending: Ending,
    pub argument: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Succeeds,
    Fails,
    Approved,
    Refused,
}

impl Call {
    /// Gives the agent's own name for the tool, and its input.
    pub fn as_tool<'a>(
        &self,
        [shell, edit, read]: [&'a str; 3],
        path_key: &str,
    ) -> (&'a str, Value) {
        if self.is_command() {
            return (shell, json!({"command": self.argument}));
        }
        let tool = if self.is_edit() { edit } else { read };
        (tool, json!({path_key: self.argument}))
    }

    pub fn is_command(&self) -> bool {
        self.name == "Bash"
    }

    pub fn is_edit(&self) -> bool {
        self.name.ends_with("Edit") || self.name == "Write"
    }

    pub fn fails(&self) -> bool {
        self.ending == Ending::Fails
    }

    pub fn is_asked_for(&self) -> bool {
        matches!(self.ending, Ending::Approved | Ending::Refused)
    }
}
