//! Gives the watcher the sockets that the person's shells have. One that was started at login has
//! others or none, and one from a shell that has been closed has dead ones.

use std::path::{Path, PathBuf};

use super::files::SHELL_SOCKETS;
use crate::hash::hash;
use crate::os::{World, machine};
use crate::state::{Slot, StateFolder};

/// A variable that names a socket.
#[derive(Clone, Copy)]
pub struct ShellSocket {
    pub variable: &'static str,
}

pub const SSH_AGENT: ShellSocket = ShellSocket { variable: "SSH_AUTH_SOCK" };
/// WSL starts Windows programs through this one.
pub const WSL_INTEROP: ShellSocket = ShellSocket { variable: "WSL_INTEROP" };

impl ShellSocket {
    /// Writes down this shell's socket, if it has one that is there.
    pub fn note(self, world: &World, state: StateFolder) {
        let Some(socket) = self.in_environment(world) else { return };
        let file = self.file(state);
        if file.read().as_ref() != Some(&socket) {
            file.try_save(&socket);
        }
    }

    /// Gives the latest prompt's socket, or else this process's own.
    pub fn latest(self, world: &World, state: StateFolder) -> Option<PathBuf> {
        let noted = self.file(state).read().filter(|socket| Path::new(socket).exists());
        noted.or(self.in_environment(world)).map(PathBuf::from)
    }

    fn in_environment(self, world: &World) -> Option<String> {
        let socket = world.non_empty(self.variable)?.to_str()?;
        if Path::new(socket).exists() { Some(socket.into()) } else { None }
    }

    fn file(self, state: StateFolder) -> Slot<String> {
        let key = hash(&[&machine::key().to_le_bytes(), self.variable.as_bytes()]);
        SHELL_SOCKETS.with_key(state, key)
    }
}
