//! `canary chrono`: shows the body clock, or learns it from the shell's history.

use anyhow::Result;

use crate::frame::draw_body_clock;
use crate::os::{World, output};
use crate::setup::onboarding;
use crate::store::Store;

pub fn run(world: &World, bootstrap: bool) -> Result<()> {
    let (settings, mut look) = super::look(world)?;
    if bootstrap {
        let store = Store::open(world, &settings);
        let learned = onboarding::bootstrap(world, &store, &look)?;
        output::print(output::rows(&learned.in_full()) + "\n")?;
        look = store.load().strict()?;
    }
    let clock = look.fold.days.before(look.reading().day).body_clock();
    output::print(draw_body_clock(&clock, settings.rules.chrono_offset, settings.style.ascii))
}
