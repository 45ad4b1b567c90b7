//! `canary chrono`: shows the body clock.

use anyhow::Result;

use crate::frame::draw_body_clock;
use crate::os::{World, output};
use crate::setup::import::Options;

pub fn run(world: &World, bootstrap: bool) -> Result<()> {
    if bootstrap {
        super::import::import_and_report(world, &Options::default())?;
    }
    let (settings, state) = super::load_state(world)?;
    let clock = state.fold.days.before(state.reading().day).body_clock();
    output::print(draw_body_clock(&clock, settings.rules.chrono_offset, settings.style.ascii))
}
