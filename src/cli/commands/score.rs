//! `canary score`: prints the score alone.

use anyhow::Result;

use crate::os::{World, output};

pub fn run(world: &World) -> Result<()> {
    let (_, state) = super::load_state(world)?;
    output::print(format!("{}\n", state.reading().score))
}
