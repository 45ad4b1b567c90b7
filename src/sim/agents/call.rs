//! A tool call, in terms that fit any agent.

use serde_json::{Value, json};

use crate::sim::scenario::Ending;

pub struct Call<'a> {
    pub is_a_command: bool,
    pub is_an_edit: bool,
    pub argument: &'a str,
    pub ending: Ending,
}

impl<'a> Call<'a> {
    pub fn of(name: &str, ending: Ending, argument: &'a str) -> Self {
        Self {
            is_a_command: name == "Bash",
            is_an_edit: name.ends_with("Edit") || name == "Write",
            argument,
            ending,
        }
    }

    /// The agent's own name for the tool, and its input.
    pub fn as_tool(
        &self,
        [shell, edit, read]: [&'static str; 3],
        path_key: &str,
    ) -> (&'static str, Value) {
        if self.is_a_command {
            return (shell, json!({"command": self.argument}));
        }
        (if self.is_an_edit { edit } else { read }, json!({path_key: self.argument}))
    }

    pub fn fails(&self) -> bool {
        self.ending == Ending::Fails
    }

    pub fn is_asked_for(&self) -> bool {
        matches!(self.ending, Ending::Approved | Ending::Refused)
    }
}
