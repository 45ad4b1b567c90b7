//! The background process that reports input and calls, and syncs.
//! docs/contributing/watcher.md has its rules.

pub mod autostart;
mod desktops;
pub mod exports;
pub mod files;
pub mod lock;
mod microphone;
mod peers;
pub mod presence;
mod program_log;
pub mod programs;
mod rounds;
mod sensors;
pub mod shell_sockets;
mod status;
pub mod step;
pub mod wishes;

pub use self::desktops::knows_desktop;
pub use self::program_log::log_programs;
pub use self::rounds::Watcher;
pub use self::status::{Sight, sights};
