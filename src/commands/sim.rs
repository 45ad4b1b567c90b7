use std::path::PathBuf;

use anyhow::Result;

use crate::output;
use crate::sim::{self, Launcher};
use crate::world::World;

#[derive(clap::Args)]
pub struct Args {
    /// A .day file, or the name of a built-in scenario
    #[arg(required_unless_present = "list")]
    scenario: Option<PathBuf>,
    /// List the built-in scenarios
    #[arg(long, conflicts_with = "scenario")]
    list: bool,
    /// Use this seed in place of the one that the scenario opens with
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let Some(wanted) = &args.scenario else { return output::print(sim::list()) };
    let mut scenario = sim::load(wanted)?;
    scenario.opening.seed = args.seed.unwrap_or(scenario.opening.seed);
    sim::replay(&scenario, Launcher::of_this_program(world)?, output::print)
}
