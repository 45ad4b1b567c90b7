//! When the person last gave input. No source here is ever told what it was, or where it went.

mod connection;
mod gnome;
mod last_input;
mod macos;
mod terminals;
mod wayland;
mod x11;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::connection::{Answer, Connection};
pub use self::last_input::new_input;
pub use self::terminals::{Terminals, own_terminal_key};
use crate::hash::hash;
use crate::os::{World, machine_key};

/// Something that knows the idle time. It may block: `Connection` keeps the deadline.
trait IdleSource {
    fn idle(&mut self) -> Result<Duration>;
}

/// All that it takes to reach a desktop, so that a process with another environment can.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Desktop {
    pub machine: u64,
    /// The ways to ask it, in the order in which to try them. Any of them may not be there.
    pub backends: Vec<IdleBackend>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum IdleBackend {
    X11 { display: String, authority: PathBuf },
    Gnome { bus: String },
    Wayland { socket: PathBuf },
    MacOs { ioreg: PathBuf },
}

impl Desktop {
    /// Finds the desktop that the environment points to.
    pub fn of(world: &World) -> Self {
        let backends =
            [x11::find(world), gnome::find(world), wayland::find(world), macos::find(world)];
        Self { machine: machine_key(), backends: backends.into_iter().flatten().collect() }
    }

    pub fn key(&self) -> u64 {
        hash(&[format!("{self:?}").as_bytes()])
    }
}

impl IdleBackend {
    pub fn name(&self) -> &'static str {
        match self {
            Self::X11 { .. } => "X11",
            Self::Gnome { .. } => "GNOME",
            Self::Wayland { .. } => "Wayland",
            Self::MacOs { .. } => "macOS",
        }
    }

    /// Says whether it has to be listened to for a while, which only the watcher can do.
    pub fn needs_watcher(&self) -> bool {
        matches!(self, Self::Wayland { .. })
    }

    /// Says whether it shows that there is a desktop. A login with none has a session bus too.
    pub fn implies_desktop(&self) -> bool {
        !matches!(self, Self::Gnome { .. })
    }

    fn connect(&self, timeout: Duration) -> Result<Box<dyn IdleSource>> {
        Ok(match self {
            Self::X11 { display, authority } => Box::new(x11::connect(display, authority)?),
            Self::Gnome { bus } => Box::new(gnome::connect(bus)?),
            Self::Wayland { socket } => Box::new(wayland::connect(socket)?),
            Self::MacOs { ioreg } => Box::new(macos::Ioreg { program: ioreg.clone(), timeout }),
        })
    }
}
