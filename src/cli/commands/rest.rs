//! `canary rest`: the break screen, or a recording of it.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::open_journal;
use crate::fatigue::Reading;
use crate::hours::{Event, Kind};
use crate::journal::Journal;
use crate::os::{World, output};
use crate::time::{MINUTE, Seconds, parse_duration};
use crate::views::film::Format;
use crate::views::rest::{Plan, Show, Words};

#[derive(clap::Args)]
pub struct Args {
    /// Have the flock form these words
    #[arg(long, value_name = "TEXT")]
    say: Option<String>,
    /// Have the flock form the time
    #[arg(long, conflicts_with = "say")]
    clock: bool,
    /// The size of the flock once you have recovered, up to 20,000
    #[arg(long, value_name = "N", default_value_t = 800, value_parser = clap::value_parser!(u16).range(1..=20_000))]
    birds: u16,
    /// Hawks to chase it, up to 20
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=20))]
    hawks: u8,
    /// Fly the same way each time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// End by itself after this long, such as 90s or 20m
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    lasting: Option<Seconds>,
    /// Write ten seconds, or --for, to a .cast or .gif file in place of showing it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = &super::checked_settings(world)?;
    // Opening the journal brings in what version 1 stored.
    open_journal(world, settings);
    let words = match &args.say {
        Some(text) => Some(Words::These(text.clone())),
        None if args.clock => Some(Words::Time),
        None => None,
    };
    let plan = Plan {
        seed: args.seed.unwrap_or(world.seed),
        birds: args.birds.into(),
        hawks: args.hawks.into(),
        words,
        lasting: args.lasting,
    };
    let mut show = Show::new(world, settings, plan);
    if let Some(path) = &args.record {
        return Format::of(path)?.record(&show.film()?, path);
    }

    let first = show.reading.clone();
    let was_ended_by_key = show.play()?;
    if was_ended_by_key && !settings.disabled {
        let at = show.reading.at;
        Journal::open_at(world, settings, at.unix).record(vec![Event::new(at, Kind::Touch)])?;
    }
    output::print(summary(&first, &show.reading))
}

fn summary(first: &Reading, last: &Reading) -> String {
    let seconds = last.at.unix - first.at.unix;
    let [before, after] =
        [first, last].map(|reading| format!("{} at {}", reading.band.name(), reading.score));
    let change = if before == after {
        format!("still {after}")
    } else {
        format!("from {before} to {after}")
    };
    format!("rested {} min {} s: {change}\n", seconds / MINUTE, seconds % MINUTE)
}
