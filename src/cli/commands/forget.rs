//! `canary forget`: deletes the days before a date.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, ensure};

use crate::cli::open_journal;
use crate::cli::stored_files;
use crate::os::{World, output};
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
    let synced = PeerStatus::all(journal.state).filter(|peer| peer.last_success.is_some());
    let copies: String = synced.map(|peer| format!("\n{} still has copies", peer.name)).collect();
    output::print(output::rows(&format!(
        "every day before {date} is deleted from this machine{copies}"
    )))
}

/// Fails unless a person at a terminal says yes.
fn ask_to_confirm(date: Day) -> Result<()> {
    ensure!(stdin().is_terminal(), "this cannot be undone, so it needs a terminal or --yes");
    output::print(format!("Delete every day before {date} from this machine, for good? [y/N] "))?;
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    ensure!(matches!(&*answer.trim().to_lowercase(), "y" | "yes"), "nothing was deleted");
    Ok(())
}
