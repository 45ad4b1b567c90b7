//! canary: a fatigue gauge in the shape of a bird.
//!
//! The interface is the command line; docs/architecture.md maps the modules.

mod aviary;
mod claude;
mod cli;
mod commands;
mod doctor;
mod evidence;
mod explain;
mod fatigue;
mod files;
mod film;
mod frame;
mod git;
mod hash;
mod hooks;
mod lines;
mod mcp;
mod output;
mod phrases;
mod process;
mod rest;
mod screen;
mod settings;
mod setup;
mod shell;
mod sim;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod time;
mod trigger;
mod voice;
mod world;

use std::process::ExitCode;

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    let world = world::World::observe();
    match hooks::Hook::requested(&world.args) {
        Some(hook) => {
            if hook.was_typed() {
                cli::name_a_bad_argument(&world);
            }
            hook.run(&world);
            ExitCode::SUCCESS
        }
        None => cli::run(&world).unwrap_or_else(|error| output::fail(&error)),
    }
}
