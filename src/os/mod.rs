//! The outside world: the clock, the environment, files, processes and the standard streams.

pub mod files;
pub mod lines;
pub mod output;
pub mod process;
mod world;

pub use world::{Deadline, World, ignoring};
