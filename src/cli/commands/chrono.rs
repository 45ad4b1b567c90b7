//! `canary chrono`: shows the body clock.

use anyhow::Result;

use crate::frame::draw_body_clock;
use crate::os::{World, output};
use crate::setup::import::Options;
use crate::store::Store;

pub fn run(world: &World, bootstrap: bool) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let store = Store::open(world, &settings);
    if bootstrap {
        super::import::import_and_report(world, &store, &Options::default())?;
    }
    let state = store.load().strict()?;
    let clock = state.fold.days.before(state.reading().day).body_clock();
    output::print(draw_body_clock(&clock, settings.rules.chrono_offset, settings.style.ascii))
}
