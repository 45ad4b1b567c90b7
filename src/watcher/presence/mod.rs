//! When the person last gave input, and which program is in front. No source here is ever asked for a
//! key or a title.

mod connection;
mod gnome;
mod macos;
mod terminals;
mod wayland;
mod windows;
mod x11;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use self::connection::{Answer, Connection};
pub use self::terminals::{Terminals, has_terminal, own_terminal_key};
use crate::hash::hash;
use crate::os::{World, machine};

/// How long a desktop has to answer.
const TIMEOUT: Duration = Duration::from_secs(2);

/// An open connection to a desktop. It may block: `Connection` keeps the deadline.
trait Source {
    fn idle(&mut self) -> Result<Duration>;

    fn front(&mut self) -> Result<InFront> {
        bail!("this desktop does not say which program is in front")
    }

    /// Names the programs that use a microphone. Most systems have a sound server to ask instead.
    fn recorders(&mut self) -> Result<Vec<String>> {
        bail!("this desktop does not say which programs are recording")
    }
}

pub enum InFront {
    /// The program's name, which is empty if no window has the focus.
    Program(String),
    LockScreen,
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
    MacOs { ioreg: PathBuf, lsappinfo: PathBuf },
    Windows { powershell: PathBuf },
}

impl Desktop {
    /// Finds the desktop that the environment points to.
    pub fn of(world: &World) -> Self {
        // WSL's own displays see only its Linux windows.
        if let Some(windows) = windows::find(world) {
            return Self { machine: machine::key(), backends: vec![windows] };
        }
        let backends = [x11::find(world), gnome::find(world), wayland::find(world)];
        let mut backends: Vec<_> = backends.into_iter().flatten().collect();
        // This one searches the PATH, which a prompt on another desktop is spared.
        if cfg!(target_os = "macos") || backends.is_empty() {
            backends.extend(macos::find(world));
        }
        Self { machine: machine::key(), backends }
    }

    pub fn key(&self) -> u64 {
        hash(&[format!("{self:?}").as_bytes()])
    }

    /// Says whether the environment points to a desktop. A login with none has a session bus too.
    pub fn is_real(&self) -> bool {
        self.backends.iter().any(|backend| !matches!(backend, IdleBackend::Gnome { .. }))
    }

    pub fn is_wayland(&self) -> bool {
        self.backends.iter().any(|backend| matches!(backend, IdleBackend::Wayland { .. }))
    }

    pub fn is_windows(&self) -> bool {
        matches!(self.backends[..], [IdleBackend::Windows { .. }])
    }

    pub fn is_mac(&self) -> bool {
        self.backends.iter().any(|backend| matches!(backend, IdleBackend::MacOs { .. }))
    }
}

impl IdleBackend {
    pub fn name(&self) -> &'static str {
        match self {
            Self::X11 { .. } => "X11",
            Self::Gnome { .. } => "GNOME",
            Self::Wayland { .. } => "Wayland",
            Self::MacOs { .. } => "macOS",
            Self::Windows { .. } => "Windows",
        }
    }

    fn connect(&self) -> Result<Box<dyn Source>> {
        Ok(match self {
            Self::X11 { display, authority } => Box::new(x11::connect(display, authority)?),
            Self::Gnome { bus } => Box::new(gnome::connect(bus)?),
            Self::Wayland { socket } => Box::new(wayland::connect(socket)?),
            Self::MacOs { ioreg, lsappinfo } => Box::new(macos::connect(ioreg, lsappinfo)),
            Self::Windows { powershell } => Box::new(windows::connect(powershell)?),
        })
    }
}
