//! `canary sim`: lists, replays and records scenarios.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::os::{World, output};
use crate::sim::{self, Recording, Spawner};
use crate::views::film::{self, Format};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").required(true).args(["scenario", "list", "soak"]))]
pub struct Args {
    /// A .day file, or the name of a built-in scenario
    scenario: Option<PathBuf>,
    /// List the built-in scenarios
    #[arg(long)]
    list: bool,
    /// Hunt for bugs through this many made-up days, with faults
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    soak: Option<u32>,
    /// The soak's seed, or one in place of the seed that the scenario opens with
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Put another build of canary on the stage, in place of this one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Show the day in the terminal, fast
    #[arg(long, conflicts_with_all = ["list", "soak"])]
    play: bool,
    /// Write the day to a .cast (asciinema) or .gif file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["list", "soak"])]
    record: Option<PathBuf>,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let spawner = Spawner::new(world, args.binary.as_deref())?;
    if let Some(days) = args.soak {
        return super::soak::run(&spawner, args.seed.unwrap_or(world.seed % 1_000_000_000), days);
    }
    let Some(wanted) = &args.scenario else { return output::print(sim::list()) };
    let mut scenario = sim::load(wanted)?;
    scenario.opening.seed = args.seed.unwrap_or(scenario.opening.seed);
    if !args.play && args.record.is_none() {
        return sim::replay(&scenario, spawner, |line, shots| output::print(sim::log(line, shots)));
    }

    ensure!(
        !args.play || stdout().is_terminal(),
        "--play needs a terminal; leave it out to print the frames"
    );
    // A file name of an unknown kind is refused before the replay, which may be long.
    let format = args.record.as_deref().map(Format::of).transpose()?;
    let mut recorded = Recording::default();
    sim::replay(&scenario, spawner, |line, shots| {
        recorded.add(line, shots);
        Ok(())
    })?;
    if let Some((format, path)) = format.zip(args.record.as_deref()) {
        format.record(&recorded.stills, path)?;
    }
    if args.play { film::play(&recorded.stills, world.columns()) } else { Ok(()) }
}
