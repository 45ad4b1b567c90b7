//! Adds canary to an agent's files, and takes it out. Each kind of `Integration` has an `Edit`.

mod footer;
mod hooks;
mod list;
mod own_file;

use std::path::{Path, absolute};

use anyhow::{Result, anyhow, ensure};

use super::agent_file::{Edit, left_alone};
use super::{Outcome, Setup, status_line};
use crate::agents::{Agent, Conflict, Effect, Integration, PROGRAM};
use crate::os::World;

/// Returns the edit that puts an integration in its file.
///
/// Returns `None` for a status line: another command may run canary there, which `status_line`
/// looks into.
pub fn edit_for(integration: &Integration) -> Option<Box<dyn Edit + '_>> {
    Some(match integration {
        Integration::StatusLine { .. } => return None,
        Integration::Hooks { events, group, .. } => Box::new(hooks::Hooks { events, group }),
        Integration::OwnFile { text, .. } => Box::new(own_file::OwnFile(text)),
        Integration::Listed { key, item, .. } => Box::new(list::Listed { key, item }),
        Integration::Footer { entries, .. } => Box::new(footer::Footer(entries)),
    })
}

/// Puts the words that start canary into a template, escaped for a JSON or TOML string.
fn with_program(template: &str, program: &str) -> String {
    let quoted = serde_json::Value::from(program).to_string();
    template.replace(PROGRAM, &quoted[1..quoted.len() - 1])
}

pub fn is_installed(world: &World, agent: &dyn Agent) -> bool {
    agent.folder(world).is_dir() || world.find_on_path(agent.name().as_ref()).is_some()
}

pub fn is_footer(integration: &Integration) -> bool {
    matches!(integration, Integration::Footer { .. })
}

pub fn has_footer(agent: &dyn Agent) -> bool {
    agent.integrations(Path::new("")).iter().any(is_footer)
}

pub(super) fn wire(setup: &mut Setup, agent: &dyn Agent) -> Result<Vec<Outcome>> {
    let folder = absolute(agent.folder(setup.world))?;
    let title = agent.title();
    let program = status_line::lasting_program(setup.world)?;
    for Conflict { effect, problem, remedy } in agent.conflicts(setup.world) {
        ensure!(effect != Effect::BreaksTheAgent, "left {title} alone: {problem}; {remedy}");
    }
    let mut outcomes = Vec::new();
    let mut is_new = false;
    for integration in agent.integrations(&folder) {
        let path = integration.file();
        let Some(edit) = edit_for(&integration) else {
            let takes_comments =
                matches!(integration, Integration::StatusLine { takes_comments: true, .. });
            outcomes.push(status_line::wire(setup, path, takes_comments, &program));
            continue;
        };
        if is_footer(&integration) && !setup.wants_footer {
            continue;
        }
        let shown = path.display();
        let added =
            setup.read_settings(path).and_then(|file| setup.put_in(&file, &*edit, &program));
        outcomes.push(match added {
            Ok(None) => Ok(format!("canary is already in {title}, through {shown}")),
            Ok(Some(backup)) => {
                if !is_footer(&integration) {
                    is_new = true;
                }
                Ok(format!("canary {} in {title}, through {shown}{backup}", setup.is()))
            }
            Err(cause) => Err(left_alone(path, &cause, &*edit, &program)),
        });
        setup.installed.agent_folders.insert((agent.name().into(), folder.clone()));
    }
    if is_new && let Some(step) = agent.last_step() {
        outcomes.push(Ok(format!("one step is yours: {step}")));
    }
    // Some conflicts can be seen only once canary is in the files.
    for Conflict { problem, remedy, .. } in agent.conflicts(setup.world) {
        outcomes.push(Ok(format!("but {problem}; {remedy}")));
    }
    Ok(outcomes)
}

/// Adds the bird to the agent's status line unless it has been there before. The plugin calls this.
pub fn wire_once(setup: &mut Setup, agent: &dyn Agent) -> Result<()> {
    let folder = absolute(agent.folder(setup.world))?;
    for integration in agent.integrations(&folder) {
        status_line::wire_once(setup, integration.file())?;
    }
    Ok(())
}

/// Takes canary out of an agent's files, with an outcome for each that has anything of canary's.
pub(super) fn unwire(setup: &mut Setup, agent: &dyn Agent, folder: &Path) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for integration in agent.integrations(folder).iter().rev() {
        let path = integration.file();
        if setup.wants_footer && !is_footer(integration) {
            continue;
        }
        let Some(edit) = edit_for(integration) else {
            outcomes.push(status_line::unwire(setup, path));
            continue;
        };
        let shown = path.display();
        match take_out(setup, path, &*edit) {
            Ok(false) => {}
            Ok(true) => outcomes.push(Ok(format!("canary {} out of {shown}", setup.is()))),
            Err(cause) => outcomes
                .push(Err(anyhow!("left {shown} alone: {cause:#}; take canary out of it by hand"))),
        }
    }
    outcomes
}

/// Takes canary out of a file, and returns whether it was there.
fn take_out(setup: &mut Setup, path: &Path, edit: &dyn Edit) -> Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let file = setup.read_settings(path)?;
    setup.take_out(&file, edit, setup.backup_of(path))
}
