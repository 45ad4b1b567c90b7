//! What the installer does after wiring: it switches the watcher on, and names the other agents.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::agent::{self, Health};
use super::config_file;
use crate::os::World;
use crate::settings::{self, Name, Presence, Settings, Values};
use crate::sources::agents::{AGENTS, Agent};
use crate::store::Store;

/// Gives what to tell the person; none if they have made their own choice.
pub fn switch_the_watcher_on(
    world: &World,
    settings: &Settings,
    is_an_upgrade: bool,
) -> Result<Option<String>> {
    if settings.presence.is_some() {
        return Ok(None);
    }
    if is_an_upgrade {
        // The last install would have switched it on, so it was declined then or unset since.
        return Ok(Some("the watcher stays off; `canary config presence watch` starts it".into()));
    }
    let path = set_presence(world, "watch")?;
    Ok(Some(format!(
        "a background watcher will note when you give input or use a microphone, never what you type or say; to turn it off, set CANARY_PRESENCE=off in {}",
        path.display()
    )))
}

/// Writes the refusal down, so that it outlasts the next upgrade.
pub fn switch_the_watcher_off(world: &World, store: &Store) -> Result<String> {
    if matches!(settings::load_from_files(world).presence, None | Some(Presence::Watch)) {
        set_presence(world, "on")?;
    }
    store.stop_the_watcher()?;
    Ok(match settings::load(world).presence {
        Some(Presence::Watch) => "the watcher will start again until you unset CANARY_PRESENCE",
        _ => "the watcher is off, and stays off until you run `canary config presence watch`",
    }
    .into())
}

/// Gives the file that now has the setting.
fn set_presence(world: &World, value: &str) -> Result<PathBuf> {
    let path = Values::read(world).file_for(Name::Presence);
    config_file::change(&path, Name::Presence, Some(value)).with_context(|| {
        format!("left {} alone; add CANARY_PRESENCE={value} to it by hand", path.display())
    })?;
    Ok(path)
}

/// The installer wires only the first agent, and names the rest.
pub fn agents_to_wire(world: &World) -> Option<String> {
    let is_wired = |it: &dyn Agent| matches!(agent::health(world, it), Ok(Health::Wired));
    let others = AGENTS[1..].iter().filter(|&&it| agent::is_installed(world, it) && !is_wired(it));
    let names = others.map(|it| it.name()).collect::<Vec<_>>().join(" ");
    (!names.is_empty()).then(|| {
        format!("other agents are installed; to count their work too, run: canary setup {names}")
    })
}
