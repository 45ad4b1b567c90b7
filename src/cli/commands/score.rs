//! `canary score`: prints the score alone.

use anyhow::Result;

use crate::os::{World, output};

pub fn run(world: &World) -> Result<()> {
    let (_, look) = super::look(world)?;
    output::print(format!("{}\n", look.reading().score))
}
