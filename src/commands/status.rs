use anyhow::Result;

use crate::explain::Status;
use crate::frame::{Frame, Surface};
use crate::output;
use crate::world::World;

pub fn run(world: &World, json: bool) -> Result<()> {
    let (settings, fold) = super::look(world)?;
    let reading = fold.reading(world.now);
    if json {
        return output::print_json(&Status::of(&fold, &reading, &world.zone));
    }
    output::print(Frame::silent(&reading, settings.style, Surface::Report).draw())
}
