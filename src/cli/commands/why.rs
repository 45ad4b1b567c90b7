//! `canary why`: explains the score.

use anyhow::Result;

use crate::cli::open_journal;
use crate::os::{World, output};
use crate::views::why::Explanation;

#[derive(clap::Args)]
pub struct Args {
    /// Explain an earlier day: YYYY-MM-DD, yesterday, or a weekday's name
    #[arg(long, value_name = "DATE")]
    day: Option<String>,
    /// Print the same as JSON
    #[arg(long)]
    json: bool,
    /// Print a short version as Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let explanation =
        Explanation::load(&open_journal(world, &settings), &settings, args.day.as_deref())?;
    if args.json {
        return output::print_json(&explanation);
    }
    output::print(if args.markdown {
        explanation.markdown()
    } else {
        explanation.page(settings.style.ascii)
    })
}
