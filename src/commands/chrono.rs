use anyhow::Result;

use crate::frame::draw_body_clock;
use crate::output;
use crate::world::World;

pub fn run(world: &World) -> Result<()> {
    let (settings, fold) = super::look(world)?;
    let set_offset = settings.rules.chrono_offset;
    output::print(draw_body_clock(&fold.past.body_clock, set_offset, settings.style.ascii))
}
