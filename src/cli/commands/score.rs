use anyhow::Result;

use crate::os::{World, output};

pub fn run(world: &World) -> Result<()> {
    let (_, fold) = super::look(world)?;
    output::print(format!("{}\n", fold.reading(world.now).score))
}
