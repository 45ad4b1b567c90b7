//! Whether canary is still in an agent's files, and whether they still lead to a binary.

use super::{Outcome, finding, unless_switched_off};
use crate::agents::Agent;
use crate::os::{World, files};
use crate::setup::agent::{edit_for, is_a_footer};
use crate::setup::binary::can_be_found;
use crate::setup::status_line::{self, CanaryInvocation};

pub fn check(world: &World, agent: &dyn Agent) -> Outcome {
    let title = agent.title();
    let run_setup = format!("run: canary setup {}", agent.name());
    for integration in agent.integrations(&agent.folder(world)) {
        let path = integration.file().display();
        let file = files::read(integration.file())?.unwrap_or_default();
        let (has_canary, finds_its_binary) = match edit_for(&integration) {
            None => {
                let call = CanaryInvocation::within(&status_line::command_in(&file)?, world);
                (call.is_some(), call.is_some_and(|call| call.finds_its_binary))
            }
            Some(edit) => (
                // The footer is optional, so it is never reported as missing.
                is_a_footer(&integration) || edit.remove(&file)? != file,
                search_paths_in(&String::from_utf8_lossy(&file))
                    .all(|search_path| can_be_found(world, "canary", &search_path)),
            ),
        };
        if !has_canary {
            return finding(
                format!("{title} is installed, but canary is not in {path}"),
                run_setup,
            );
        }
        if !finds_its_binary {
            return finding(format!("{path} runs a canary that is not there"), run_setup);
        }
    }
    unless_switched_off(world, agent, format!("{title} is wired"))
}

/// Where each command that setup wrote into this text looks for canary. Each is a JSON string that
/// starts with `PATH=… canary`.
fn search_paths_in(text: &str) -> impl Iterator<Item = String> {
    text.match_indices("\"PATH=").filter_map(|(at, _)| {
        let command: String =
            serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok()?;
        let mut words = shlex::Shlex::new(&command);
        let search_path = words.next()?.strip_prefix("PATH=")?.to_owned();
        (words.next()? == "canary").then_some(search_path)
    })
}
