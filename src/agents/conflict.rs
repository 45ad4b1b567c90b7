//! An agent's setting that conflicts with canary. Setup and doctor both report these.

use std::path::Path;

use serde_json::Value;

pub struct Conflict {
    pub effect: Effect,
    pub problem: String,
    pub remedy: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// Canary can be wired, and will not run.
    SwitchesCanaryOff,
    /// Wiring canary would keep the agent from starting.
    BreaksTheAgent,
    /// Both work, but the person should know.
    Annoys,
}

impl Conflict {
    pub(super) fn switched_off_by(setting: &str, file: &Path) -> Self {
        Self {
            effect: Effect::SwitchesCanaryOff,
            problem: format!("{setting} in {} switches canary off", file.display()),
            remedy: "change that setting, or take it out".into(),
        }
    }
}

/// Returns the strings in an array, and none for any other value.
pub(super) fn strings(array: &Value) -> impl DoubleEndedIterator<Item = &str> {
    array.as_array().into_iter().flatten().filter_map(Value::as_str)
}
