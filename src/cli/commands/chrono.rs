use anyhow::Result;

use crate::frame::draw_body_clock;
use crate::os::{World, output};
use crate::setup::first_day;
use crate::store::Store;

pub fn run(world: &World, bootstrap: bool) -> Result<()> {
    let (settings, fold) = super::look(world)?;
    let mut clock = fold.past.body_clock;
    if bootstrap {
        let learned =
            first_day::bootstrap(world, &Store::open(&settings, world.now.unix), &mut clock)?;
        output::print(output::rows(&learned.in_full()) + "\n")?;
    }
    output::print(draw_body_clock(&clock, settings.rules.chrono_offset, settings.style.ascii))
}
