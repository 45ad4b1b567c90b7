//! `canary forget`: deletes the days before a date.

use anyhow::{Context, Result, ensure};

use crate::cli::open_journal;
use crate::cli::stored_files;
use crate::os::{World, output, question};
use crate::sync::PeerStatus;
use crate::time::Day;

#[derive(clap::Args)]
pub struct Args {
    /// The first day to keep: YYYY-MM-DD, yesterday, or a weekday's name
    #[arg(long, value_name = "DATE")]
    before: String,
    /// Do not ask
    #[arg(long)]
    yes: bool,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    let state = journal.load().strict()?;
    let today = state.reading().day;
    let date = Day::parse(&args.before, today)?;
    ensure!(date <= today, "{date} has yet to come; `canary uninstall --purge` deletes everything");
    if !args.yes {
        ask_to_confirm(date)?;
    }
    let beginning = journal.days(&state, date.plus(-1), date)?.beginning_of(date, &state);
    let time = beginning.unix.min(state.now.unix);
    let writer = journal.forget_before(time)?;
    stored_files::forget(journal.state.path, time, &writer)?;
    let mut report = vec![format!("every day before {date} is deleted from this machine")];
    report.extend(PeerStatus::describe_copies(journal.state));
    output::print(output::rows(&report.join("\n")))
}

/// Fails unless a person at a terminal says yes.
fn ask_to_confirm(date: Day) -> Result<()> {
    let question = format!("Delete every day before {date} from this machine, for good?");
    let is_confirmed = question::ask_yes_or_no(&question, false)
        .context("this cannot be undone, so it needs a yes on a terminal, or --yes")?;
    ensure!(is_confirmed, "nothing was deleted");
    Ok(())
}
