//! The commands that people run: each loads, calls the pure modules, and prints.

pub mod aviary;
pub mod chrono;
pub mod completions;
pub mod demo;
pub mod doctor;
pub mod init;
pub mod inspect;
pub mod lint;
pub mod mcp;
pub mod preview;
pub mod reset;
pub mod rest;
pub mod score;
pub mod settings;
pub mod sim;
pub mod status;
pub mod why;

use anyhow::Result;

use crate::fatigue::Fold;
use crate::output;
use crate::settings::Settings;
use crate::store::Store;
use crate::world::World;

/// Unlike a hook, a command says what is wrong with the settings.
fn checked_settings(world: &World) -> Result<Settings> {
    let mut settings = Settings::load(world);
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    settings.unreadable_config.take().map_or(Ok(settings), Err)
}

fn look(world: &World) -> Result<(Settings, Fold)> {
    let settings = checked_settings(world)?;
    let fold = Store::new(&settings.paths, settings.rules, world.now.unix).look().strict()?;
    Ok((settings, fold))
}
