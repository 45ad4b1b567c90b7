//! Wires an agent in the ways that it asks for.

mod footer;
mod hooks;
mod list;
mod own_file;

use std::path::{Path, PathBuf, absolute};

use anyhow::{Result, anyhow, ensure};

use super::status_line::{self, CanaryInvocation, Launcher};
use super::user_file::UserFile;
use super::{Outcome, Setup};
use crate::os::World;
use crate::sources::agents::{Agent, Conflict, Effect, Integration, PROGRAM};

/// Canary's part in one file. Both ways, a file that needs nothing is given back as it is.
trait Edit {
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>>;
    fn remove(&self, file: &[u8]) -> Result<Vec<u8>>;
    fn by_hand(&self, program: &str) -> String;
    /// What is left of a file that setup made, once canary is out of it.
    fn blank(&self) -> &'static [u8];
}

pub enum Health {
    Wired,
    Missing(PathBuf),
    LostItsBinary(PathBuf),
}

fn edit_for(wiring: &Integration) -> Option<Box<dyn Edit + '_>> {
    Some(match wiring {
        Integration::StatusLine { .. } => return None,
        Integration::Hooks { events, group, .. } => Box::new(hooks::Hooks { events, group }),
        Integration::OwnFile { text, .. } => Box::new(own_file::OwnFile(text)),
        Integration::Listed { key, item, .. } => Box::new(list::Listed { key, item }),
        Integration::Footer { entries, .. } => Box::new(footer::Footer(entries)),
    })
}

/// The shell words go inside a JSON or TOML string.
fn filled(template: &str, program: &str) -> String {
    let quoted = serde_json::Value::from(program).to_string();
    template.replace(PROGRAM, &quoted[1..quoted.len() - 1])
}

pub fn is_installed(world: &World, agent: &dyn Agent) -> bool {
    agent.folder(world).is_dir() || world.on_the_path(agent.name().as_ref()).is_some()
}

fn is_a_footer(wiring: &Integration) -> bool {
    matches!(wiring, Integration::Footer { .. })
}

pub fn has_a_footer(agent: &dyn Agent) -> bool {
    agent.wiring(Path::new("")).iter().any(is_a_footer)
}

pub(super) fn wire(setup: &mut Setup, agent: &dyn Agent) -> Result<Vec<Outcome>> {
    let (folder, title) = (absolute(agent.folder(setup.world))?, agent.title());
    let launcher = Launcher::of(&setup.world.invoked_path()?, &setup.world.home())?;
    for Conflict { effect, problem, remedy } in agent.conflicts(setup.world) {
        ensure!(effect != Effect::BreaksTheAgent, "left {title} alone: {problem}; {remedy}");
    }
    let (mut outcomes, mut is_new) = (Vec::new(), false);
    for wiring in agent.wiring(&folder) {
        let (path, program) = (wiring.file(), launcher.program());
        let Some(edit) = edit_for(&wiring) else {
            let takes_comments =
                matches!(wiring, Integration::StatusLine { takes_comments: true, .. });
            outcomes.push(status_line::wire(setup, path, takes_comments));
            continue;
        };
        if is_a_footer(&wiring) && !setup.wants_the_footer {
            continue;
        }
        let (shown, is_shared) = (path.display(), !matches!(wiring, Integration::OwnFile { .. }));
        outcomes.push(match add(setup, path, &*edit, program, is_shared) {
            Ok(None) => Ok(format!("canary is already in {title}, through {shown}")),
            Ok(Some(backup)) => {
                is_new |= !is_a_footer(&wiring);
                Ok(format!("canary {} in {title}, through {shown}{backup}", setup.is()))
            }
            Err(cause) => Err(anyhow!("left {shown} alone: {cause:#}; {}", edit.by_hand(program))),
        });
        setup.note.agent_folders.insert((agent.name().into(), folder.clone()));
    }
    if let (Some(step), true) = (agent.last_step(), is_new) {
        outcomes.push(Ok(format!("one step is yours: {step}")));
    }
    // Some show only now that canary is in the files.
    let warning = |Conflict { problem, remedy, .. }| Ok(format!("but {problem}; {remedy}"));
    outcomes.extend(agent.conflicts(setup.world).into_iter().map(warning));
    Ok(outcomes)
}

/// For the plugin.
pub fn wire_once(setup: &mut Setup, agent: &dyn Agent) -> Result<()> {
    let wirings = agent.wiring(&absolute(agent.folder(setup.world))?);
    wirings.iter().try_for_each(|it| status_line::wire_once(setup, it.file()))
}

/// None if it needed nothing.
fn add(
    setup: &mut Setup,
    path: &Path,
    edit: &dyn Edit,
    program: &str,
    is_shared: bool,
) -> Result<Option<String>> {
    setup.move_old_backup(path)?;
    let file = UserFile::read(path)?;
    let wired = edit.add(file.bytes(), program)?;
    if wired == file.bytes() {
        return Ok(None);
    }
    let is_an_upgrade = edit.remove(file.bytes())? != file.bytes();
    if is_shared && !is_an_upgrade {
        return setup.write_with_backup(&file, str::from_utf8(&wired)?, false).map(Some);
    }
    setup.write(&file, &wired).map(|()| Some(String::new()))
}

/// One outcome for each file that has anything of canary's in it.
pub(super) fn unwire(setup: &mut Setup, agent: &dyn Agent, folder: &Path) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for wiring in agent.wiring(folder).iter().rev() {
        let (path, shown) = (wiring.file(), wiring.file().display());
        match edit_for(wiring) {
            _ if setup.wants_the_footer && !is_a_footer(wiring) => {}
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

/// Says whether there was anything to take.
fn take_out(setup: &mut Setup, path: &Path, edit: &dyn Edit) -> Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    setup.move_old_backup(path)?;
    let file = UserFile::read(path)?;
    let mentions_canary = String::from_utf8_lossy(file.bytes()).contains("canary");
    let unwired = if mentions_canary { edit.remove(file.bytes())? } else { file.bytes().into() };
    if unwired == file.bytes() {
        return Ok(false);
    }
    let backup = setup.backup_of(path);
    let round_trip = |old: &[u8]| edit.remove(&edit.add(old, "canary").ok()?).ok();
    let original = backup
        .as_ref()
        .map(UserFile::bytes)
        .filter(|old| round_trip(old).as_ref() == Some(&unwired));
    // A file that holds nothing else goes, even if the record of having made it is lost.
    if unwired.is_empty() && backup.is_none() {
        setup.note.made.insert(file.real_path());
    }
    setup.write_back(&file, original.unwrap_or(&unwired), edit.blank())?;
    if let (Some(backup), false) = (backup, setup.is_dry_run) {
        let _ = backup.delete();
    }
    Ok(true)
}

/// The footer is optional, and so is never missed.
pub fn health(world: &World, agent: &dyn Agent) -> Result<Health> {
    for wiring in agent.wiring(&agent.folder(world)) {
        let (file, path) = (UserFile::read(wiring.file())?, wiring.file().clone());
        let text = String::from_utf8_lossy(file.bytes());
        let mut commands: Vec<String> = programs_in(&text).collect();
        let is_in_it = match edit_for(&wiring) {
            None => {
                commands = vec![status_line::command_at(&path)?];
                CanaryInvocation::within(&commands[0], world).is_some()
            }
            Some(edit) => is_a_footer(&wiring) || edit.remove(file.bytes())? != file.bytes(),
        };
        if !is_in_it {
            return Ok(Health::Missing(path));
        }
        if commands
            .iter()
            .filter_map(|it| CanaryInvocation::within(it, world))
            .any(|it| !it.finds_its_binary)
        {
            return Ok(Health::LostItsBinary(path));
        }
    }
    Ok(Health::Wired)
}

/// Each string that starts as setup's search for the binary does, as a status-line command.
fn programs_in(text: &str) -> impl Iterator<Item = String> {
    text.match_indices("\"PATH=").filter_map(|(at, _)| {
        let command: String =
            serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok()?;
        Some(format!("{}\" canary statusline", command.rsplit_once("\" canary")?.0))
    })
}
