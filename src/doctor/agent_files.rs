//! Whether canary is still in an agent's files, and whether they still lead to a binary.

use anyhow::Result;

use super::{Outcome, finding, unless_switched_off};
use crate::agents::{Agent, Integration};
use crate::os::{World, files};
use crate::setup::agent::{edit_for, is_footer};
use crate::setup::binary::can_be_found;
use crate::setup::status_line::{self, CanaryInvocation};

/// What one of an agent's files holds of canary.
struct Wiring {
    has_canary: bool,
    finds_binary: bool,
}

pub fn check(world: &World, agent: &dyn Agent) -> Outcome {
    let title = agent.title();
    let run_setup = format!("run: canary setup {}", agent.name());
    for integration in agent.integrations(&agent.folder(world)) {
        let path = integration.file().display();
        let file = files::read(integration.file())?.unwrap_or_default();
        let wiring = wiring_of(world, &integration, &file)?;
        if !wiring.has_canary {
            return finding(
                format!("{title} is installed, but canary is not in {path}"),
                run_setup,
            );
        }
        if !wiring.finds_binary {
            return finding(format!("{path} runs a canary that is not there"), run_setup);
        }
    }
    unless_switched_off(world, agent, format!("{title} is wired"))
}

fn wiring_of(world: &World, integration: &Integration, file: &[u8]) -> Result<Wiring> {
    let Some(edit) = edit_for(integration) else {
        let invocation = CanaryInvocation::within(&status_line::command_in(file)?, world);
        return Ok(Wiring {
            has_canary: invocation.is_some(),
            finds_binary: invocation.is_some_and(|invocation| invocation.finds_binary),
        });
    };
    // The footer is optional, so it is never reported as missing.
    let has_canary = if is_footer(integration) { true } else { edit.remove(file)? != file };
    let finds_binary = search_paths_in(&String::from_utf8_lossy(file))
        .all(|search_path| can_be_found(world, "canary", &search_path));
    Ok(Wiring { has_canary, finds_binary })
}

/// Lists where each command that setup wrote into this text looks for canary.
fn search_paths_in(text: &str) -> impl Iterator<Item = String> {
    text.match_indices("\"PATH=").filter_map(|(at, _)| search_path_at_start(&text[at..]))
}

/// Reads the search path out of a JSON string that starts with `PATH=… canary`.
///
/// Returns `None` if the text starts with anything else.
fn search_path_at_start(json: &str) -> Option<String> {
    let command: String = serde_json::Deserializer::from_str(json).into_iter().next()?.ok()?;
    let mut words = shlex::Shlex::new(&command);
    let search_path = words.next()?.strip_prefix("PATH=")?.to_owned();
    let program = words.next()?;
    if program == "canary" { Some(search_path) } else { None }
}
