//! `canary import`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::{hook_start, open_journal_for_run};
use crate::import::{AfterHookStart, Options, Outcome, history, import};
use crate::journal::Journal;
use crate::os::{World, output};
use crate::time::{Day, UnixTime};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "SOURCE|PATH", help = wanted_help())]
    wanted: Vec<PathBuf>,
    /// Leave out what is older: YYYY-MM-DD, yesterday, or a weekday's name
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Take commands from after canary was set up too, even those of shells in which it was disabled
    #[arg(long)]
    after_setup: bool,
    /// Say what it would add, and add nothing
    #[arg(long)]
    dry_run: bool,
}

fn wanted_help() -> String {
    let names: Vec<_> = history::findable_sources().iter().map(|source| source.name()).collect();
    let (last, others) = names.split_last().expect("there are sources");
    format!(
        "{} or {last}; or a file of one of those, an ActivityWatch export, or a folder of such files [default: all that it finds]",
        others.join(", ")
    )
}

pub fn run(world: &World, args: Args) -> Result<ExitCode> {
    let settings = super::checked_settings(world)?;
    let journal = open_journal_for_run(world, &settings, args.dry_run);
    let since = match args.since {
        Some(text) => midnight_of(&text, &journal)?,
        None => 0,
    };
    let options = Options {
        wanted: args.wanted,
        since,
        hook_start: hook_start::read(&journal)?,
        after_hook_start: if args.after_setup {
            AfterHookStart::Everything
        } else {
            AfterHookStart::AllButCommands
        },
        is_dry_run: args.dry_run,
        is_quick: false,
    };
    let totals = import_and_report(world, &journal, &options)?;
    if totals.new > 0 {
        let last_line = if args.dry_run {
            "nothing was added, since this is a dry run\n"
        } else {
            "`canary weeks` and `canary days` show it\n"
        };
        output::print(last_line)?;
    }
    // A source that the person did not ask for is no failure.
    let has_failed = totals.problems > 0 && !options.wanted.is_empty();
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Finds when the named date began, in the zone that it was lived in.
fn midnight_of(text: &str, journal: &Journal) -> Result<UnixTime> {
    let state = journal.load().strict()?;
    let date = Day::parse(text, state.now.waking_day())?;
    let days = journal.days(&state, date.plus(-1), date)?;
    Ok(days.lived_zone(&state).time_on(date, 0).unix)
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    sources: usize,
    new: usize,
    problems: usize,
}

/// Imports, and prints a line for each source.
pub fn import_and_report(world: &World, journal: &Journal, options: &Options) -> Result<Totals> {
    let mut totals = Totals::default();
    import(world, journal, options, &mut |outcome: Outcome| {
        totals.sources += 1;
        totals.new += outcome.new;
        totals.problems += outcome.problems.len();
        output::print(output::rows(&outcome.describe(world)))
    })?;
    if totals.sources == 0 {
        output::print("found no history of a shell or an agent\n")?;
    }
    if totals.new > 0 && !options.is_dry_run {
        // The next prompt is spared the replay.
        journal.load();
    }
    Ok(totals)
}
