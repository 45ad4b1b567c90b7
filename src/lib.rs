//! canary: a fatigue gauge in the shape of a bird.
//!
//! The interface is the command line; docs/contributing/architecture.md maps the modules.

mod agents;
mod cli;
mod disabled;
mod doctor;
mod fatigue;
mod frame;
mod git;
mod hash;
mod hours;
mod import;
mod journal;
mod legacy;
mod os;
mod replay;
mod settings;
mod setup;
mod shells;
mod sim;
mod state;
mod sync;
#[cfg(test)]
mod testing;
mod text;
mod time;
mod views;
mod voice;
mod watcher;

/// Runs the command that the process was given.
pub fn run() -> std::process::ExitCode {
    cli::run(&os::World::observe())
}
