//! `canary weeks`: shows the hours week by week.

use anyhow::Result;

use crate::cli::open_journal;
use crate::os::{World, output};
use crate::views::days::{USUAL_WEEKS, Weeks};

#[derive(clap::Args)]
pub struct Args {
    /// How many weeks to go back, up to 1,000
    #[arg(value_name = "N", default_value_t = USUAL_WEEKS, value_parser = clap::value_parser!(u32).range(1..=1000))]
    count: u32,
    /// Print them as CSV
    #[arg(long, group = "form")]
    csv: bool,
    /// Print them as JSON
    #[arg(long, group = "form")]
    json: bool,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let weeks = Weeks::load(&open_journal(world, &settings), args.count)?;
    if args.json {
        return output::print_json(&weeks);
    }
    output::print(if args.csv {
        weeks.csv()
    } else {
        weeks.page(settings.style.ascii, world.columns())
    })
}
