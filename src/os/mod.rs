//! The outside world: the clock, the environment, files, processes and the standard streams.

pub mod files;
pub mod jsonc;
pub mod lines;
pub mod lock;
pub mod machine;
pub mod output;
pub mod process;
pub mod processes;
pub mod question;
pub mod records;
pub mod toml;
mod world;

pub use world::{Clocks, Deadline, World, ignoring, system_now};
