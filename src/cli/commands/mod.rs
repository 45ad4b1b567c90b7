//! The commands that people run: each loads, calls the pure modules, and prints.

pub mod aviary;
pub mod chrono;
pub mod completions;
pub mod config;
pub mod correct;
pub mod days;
pub mod demo;
pub mod doctor;
pub mod forget;
pub mod import;
pub mod init;
pub mod inspect;
pub mod lint;
pub mod mcp;
pub mod on_change;
pub mod preview;
pub mod reset;
pub mod rest;
pub mod score;
pub mod setup;
pub mod sim;
mod soak;
pub mod status;
pub mod sync;
pub mod undo;
pub mod uninstall;
pub mod watch;
pub mod weeks;
pub mod why;

use anyhow::Result;

use crate::cli::open_journal;
use crate::frame::Frame;
use crate::journal::CurrentState;
use crate::os::{World, output};
use crate::settings::{self, Settings, phrases};
use crate::voice::{Direction, ShuffleState, Speaker, rng};

/// Loads the settings and, unlike a hook, says what is wrong with them.
///
/// Fails if a config file cannot be read.
fn checked_settings(world: &World) -> Result<Settings> {
    let mut settings = settings::load(world);
    for warning in &settings.warnings {
        output::warn(warning);
    }
    match settings.unreadable_config.take() {
        Some(error) => Err(error),
        None => Ok(settings),
    }
}

fn load_state(world: &World) -> Result<(Settings, CurrentState)> {
    let settings = checked_settings(world)?;
    let state = open_journal(world, &settings).load().strict()?;
    Ok((settings, state))
}

/// Picks a line from the corpus for the frame's band. It leaves the stored shuffle state alone.
fn sample_line(
    world: &World,
    settings: &Settings,
    frame: &Frame,
    direction: Option<Direction>,
) -> Result<Option<String>> {
    let (corpus, left_out) = phrases::in_use(&settings.speech)?;
    left_out.iter().for_each(|error| output::warn(&format!("{error:#}")));
    let mut speaker = Speaker {
        corpus: &corpus,
        language: &settings.speech.language,
        fit: frame.fit(),
        shuffle: &mut ShuffleState::default(),
        rng: rng(world.seed, frame.reading.at.unix),
    };
    Ok(speaker.sample(frame.reading.band, direction))
}
