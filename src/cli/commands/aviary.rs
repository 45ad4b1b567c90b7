//! `canary aviary`: every agent session on one screen, or as a table or JSON.

use anyhow::Result;
use serde_json::json;

use crate::cli::open_journal;
use crate::os::{World, output};
use crate::views::aviary::{Watch, table};

#[derive(clap::Args)]
pub struct Args {
    /// Print the table and exit
    #[arg(long)]
    once: bool,
    /// Print the sessions as JSON and exit
    #[arg(long)]
    json: bool,
    /// Ring the terminal's bell when a session starts waiting
    #[arg(long)]
    bell: bool,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    // Each survey opens the journal afresh, and none of them migrates a version 1 folder.
    open_journal(world, &settings);
    let watch = Watch::new(world, &settings);
    if !args.once && !args.json {
        return watch.show(args.bell);
    }
    let sessions = watch.once()?;
    if args.json {
        return output::print_json(&json!({"sessions": sessions}));
    }
    let rows = table(&sessions.iter().collect::<Vec<_>>(), world.later().unix, world.columns());
    output::print(rows.join("\n") + "\n")
}
