//! Whether canary is still in an agent's files, and whether they still lead to a binary.

use std::path::PathBuf;

use anyhow::Result;

use super::{edit_for, is_a_footer};
use crate::os::World;
use crate::setup::status_line::{self, CanaryInvocation};
use crate::setup::user_file::UserFile;
use crate::sources::agents::Agent;

pub enum Health {
    Wired,
    Missing(PathBuf),
    LostItsBinary(PathBuf),
}

pub fn health(world: &World, agent: &dyn Agent) -> Result<Health> {
    let invocation = |command: String| CanaryInvocation::within(&command, world);
    for integration in agent.integrations(&agent.folder(world)) {
        let path = integration.file().clone();
        let file = UserFile::read(&path)?;
        let text = String::from_utf8_lossy(file.bytes());
        let mut invocations: Vec<_> = commands_in(&text).filter_map(invocation).collect();
        let has_canary = match edit_for(&integration) {
            None => {
                invocations = Vec::from_iter(invocation(status_line::command_at(&path)?));
                !invocations.is_empty()
            }
            // The footer is optional, so it is never reported as missing.
            Some(edit) => is_a_footer(&integration) || edit.remove(file.bytes())? != file.bytes(),
        };
        if !has_canary {
            return Ok(Health::Missing(path));
        }
        if invocations.iter().any(|invocation| !invocation.finds_its_binary) {
            return Ok(Health::LostItsBinary(path));
        }
    }
    Ok(Health::Wired)
}

/// The commands that setup wrote into this text, which all start with `PATH=`. Each is reworded as
/// a status-line command, which is the only kind that `CanaryInvocation` looks for.
fn commands_in(text: &str) -> impl Iterator<Item = String> {
    text.match_indices("\"PATH=").filter_map(|(at, _)| {
        let command: String =
            serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok()?;
        Some(format!("{}\" canary statusline", command.rsplit_once("\" canary")?.0))
    })
}
