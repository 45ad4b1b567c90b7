use anyhow::Result;

use crate::frame::{Frame, Surface};
use crate::os::{World, output};
use crate::views::why::Status;

pub fn run(world: &World, json: bool) -> Result<()> {
    let (settings, fold) = super::look(world)?;
    let reading = fold.reading(world.now);
    if json {
        return output::print_json(&Status::of(&fold, &reading, &world.zone));
    }
    output::print(Frame::silent(&reading, settings.style, Surface::Report).draw())
}
