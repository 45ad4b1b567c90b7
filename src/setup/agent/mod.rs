//! Adds canary to an agent's files, and takes it out. Each kind of `Integration` has an `Edit`.

mod footer;
mod health;
mod hooks;
mod list;
mod own_file;

use std::path::{Path, absolute};

use anyhow::{Result, anyhow, ensure};

pub use self::health::{Health, health};
use super::status_line::{self, Launcher};
use super::user_file::UserFile;
use super::{Outcome, Setup};
use crate::os::World;
use crate::sources::agents::{Agent, Conflict, Effect, Integration, PROGRAM};

/// Canary's part in one file. `add` and `remove` both return the file as it is if it needs nothing.
trait Edit {
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>>;
    fn remove(&self, file: &[u8]) -> Result<Vec<u8>>;
    /// What to tell the person to do if the file cannot be edited.
    fn by_hand(&self, program: &str) -> String;
    /// What is left of a file that setup made, once canary is out of it.
    fn blank(&self) -> &'static [u8] {
        b""
    }
}

/// None for a status line. It may wrap another command, so `status_line` has its own rules for it.
fn edit_for(integration: &Integration) -> Option<Box<dyn Edit + '_>> {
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
    agent.folder(world).is_dir() || world.on_the_path(agent.name().as_ref()).is_some()
}

fn is_a_footer(integration: &Integration) -> bool {
    matches!(integration, Integration::Footer { .. })
}

pub fn has_a_footer(agent: &dyn Agent) -> bool {
    agent.integrations(Path::new("")).iter().any(is_a_footer)
}

pub(super) fn wire(setup: &mut Setup, agent: &dyn Agent) -> Result<Vec<Outcome>> {
    let folder = absolute(agent.folder(setup.world))?;
    let title = agent.title();
    let launcher = Launcher::of(&setup.world.invoked_path()?, &setup.world.home())?;
    for Conflict { effect, problem, remedy } in agent.conflicts(setup.world) {
        ensure!(effect != Effect::BreaksTheAgent, "left {title} alone: {problem}; {remedy}");
    }
    let mut outcomes = Vec::new();
    let mut is_new = false;
    for integration in agent.integrations(&folder) {
        let path = integration.file();
        let program = launcher.program();
        let Some(edit) = edit_for(&integration) else {
            let takes_comments =
                matches!(integration, Integration::StatusLine { takes_comments: true, .. });
            outcomes.push(status_line::wire(setup, path, takes_comments));
            continue;
        };
        if is_a_footer(&integration) && !setup.wants_the_footer {
            continue;
        }
        let shown = path.display();
        let is_shared = !matches!(integration, Integration::OwnFile { .. });
        outcomes.push(match add(setup, path, &*edit, program, is_shared) {
            Ok(None) => Ok(format!("canary is already in {title}, through {shown}")),
            Ok(Some(backup)) => {
                is_new |= !is_a_footer(&integration);
                Ok(format!("canary {} in {title}, through {shown}{backup}", setup.is()))
            }
            Err(cause) => Err(anyhow!("left {shown} alone: {cause:#}; {}", edit.by_hand(program))),
        });
        setup.installed.agent_folders.insert((agent.name().into(), folder.clone()));
    }
    if is_new && let Some(step) = agent.last_step() {
        outcomes.push(Ok(format!("one step is yours: {step}")));
    }
    // Some conflicts can be seen only once canary is in the files.
    let warning = |Conflict { problem, remedy, .. }| Ok(format!("but {problem}; {remedy}"));
    outcomes.extend(agent.conflicts(setup.world).into_iter().map(warning));
    Ok(outcomes)
}

/// Adds the bird to the agent's status line unless it has been there before. The plugin calls this.
pub fn wire_once(setup: &mut Setup, agent: &dyn Agent) -> Result<()> {
    let integrations = agent.integrations(&absolute(agent.folder(setup.world))?);
    integrations
        .iter()
        .try_for_each(|integration| status_line::wire_once(setup, integration.file()))
}

/// Returns the words about the backup, or none if the file needed no change.
fn add(
    setup: &mut Setup,
    path: &Path,
    edit: &dyn Edit,
    program: &str,
    is_shared: bool,
) -> Result<Option<String>> {
    let file = setup.read_settings(path)?;
    let wired = edit.add(file.bytes(), program)?;
    if wired == file.bytes() {
        return Ok(None);
    }
    let is_an_upgrade = edit.remove(file.bytes())? != file.bytes();
    if is_shared && !is_an_upgrade {
        return setup.write_with_backup(&file, str::from_utf8(&wired)?, false).map(Some);
    }
    setup.write_wired(&file, &wired).map(|()| Some(String::new()))
}

/// One outcome for each file that has anything of canary's in it.
pub(super) fn unwire(setup: &mut Setup, agent: &dyn Agent, folder: &Path) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for integration in agent.integrations(folder).iter().rev() {
        let path = integration.file();
        let shown = path.display();
        match edit_for(integration) {
            _ if setup.wants_the_footer && !is_a_footer(integration) => {}
            None => outcomes.push(status_line::unwire(setup, path)),
            Some(edit) => match take_out(setup, path, &*edit) {
                Ok(false) => {}
                Ok(true) => outcomes.push(Ok(format!("canary {} out of {shown}", setup.is()))),
                Err(cause) => outcomes.push(Err(anyhow!(
                    "left {shown} alone: {cause:#}; take canary out of it by hand"
                ))),
            },
        }
    }
    outcomes
}

/// Returns whether canary was in the file.
fn take_out(setup: &mut Setup, path: &Path, edit: &dyn Edit) -> Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let file = setup.read_settings(path)?;
    let unwired =
        if file.mentions_canary() { edit.remove(file.bytes())? } else { file.bytes().into() };
    if unwired == file.bytes() {
        return Ok(false);
    }
    let backup = setup.backup_of(path);
    let round_trip = |old: &[u8]| edit.remove(&edit.add(old, "canary").ok()?).ok();
    let original = backup
        .as_ref()
        .map(UserFile::bytes)
        .filter(|old| round_trip(old).as_ref() == Some(&unwired));
    // A file that holds nothing else is deleted, even if the install record has lost it.
    if unwired.is_empty() && backup.is_none() {
        setup.installed.made.insert(file.real_path());
    }
    setup.write_back(&file, original.unwrap_or(&unwired), edit.blank())?;
    if !setup.is_dry_run
        && let Some(backup) = backup
    {
        let _ = backup.delete();
    }
    Ok(true)
}
