//! Gives the watcher the ssh agent of the person's shells. One that was started at login has another
//! agent or none, and one from an earlier login has a dead one.

use std::path::{Path, PathBuf};

use super::files::SSH_AGENTS;
use super::machine;
use crate::os::World;
use crate::state::StateFolder;

/// Writes down this shell's agent, if it has one that is there.
pub fn note(world: &World, state: StateFolder) {
    let Some(socket) = from_environment(world) else { return };
    let file = SSH_AGENTS.with_key(state, machine::key());
    if file.read().as_ref() != Some(&socket) {
        file.try_save(&socket);
    }
}

/// Gives the socket of the latest prompt's agent, or else of this process's own.
pub fn socket(world: &World, state: StateFolder) -> Option<PathBuf> {
    let noted = SSH_AGENTS.with_key(state, machine::key()).read();
    let living = noted.filter(|socket| Path::new(socket).exists());
    living.or(from_environment(world)).map(PathBuf::from)
}

fn from_environment(world: &World) -> Option<String> {
    let socket = world.non_empty("SSH_AUTH_SOCK")?.to_str()?;
    if Path::new(socket).exists() { Some(socket.into()) } else { None }
}
