//! `canary days`: when the person worked and for how long, by day and by week.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::fstat;

use crate::cli::open_journal;
use crate::os::{World, output};
use crate::text::escaped;
use crate::views::days::Days;

#[derive(clap::Args)]
pub struct Args {
    /// How many days to go back, up to 10,000
    #[arg(value_name = "N", default_value_t = 14, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    count: u32,
    /// Print them as CSV
    #[arg(long, group = "form")]
    csv: bool,
    /// Print them as JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Write them as a web page that needs nothing else
    #[arg(long, value_name = "FILE", group = "form")]
    html: Option<PathBuf>,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let days = Days::load(&open_journal(world, &settings), args.count)?;
    match &args.html {
        Some(path) => write_page(&days, path),
        None if args.json => output::print_json(&days),
        None if args.csv => output::print(days.csv()),
        None => output::print(days.page(settings.style.ascii, world.columns())),
    }
}

fn write_page(days: &Days, path: &Path) -> Result<()> {
    let file = File::create(path)
        .and_then(|mut file| file.write_all(days.html().as_bytes()).map(|()| file))
        .with_context(|| format!("cannot write {}, so check the path", path.display()))?;
    // A message would become part of a page that goes to standard output.
    if is_standard_output(&file) {
        return Ok(());
    }
    let name = escaped(&path.to_string_lossy());
    output::print(format!("wrote {name}, a web page of {}\n", days.extent()))
}

fn is_standard_output(file: &File) -> bool {
    let [file, output] =
        [fstat(file), fstat(io::stdout())].map(|stat| stat.map(|stat| (stat.st_dev, stat.st_ino)));
    file == output
}
