use anyhow::Result;

use crate::output;
use crate::world::World;

pub fn run(world: &World) -> Result<()> {
    let (_, fold) = super::look(world)?;
    output::print(format!("{}\n", fold.reading(world.now).score))
}
