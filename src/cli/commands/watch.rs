//! `canary watch`: runs or controls the watcher, which notes input and calls.

use anyhow::Result;

use crate::cli::hooks::on_change::announce_change;
use crate::cli::{migrate, open_journal};
use crate::os::{World, output, process};
use crate::settings::Presence;
use crate::watcher::lock;
use crate::watcher::{PresenceStatus, Watcher, describe_calls};

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Args {
    /// End the watcher that is running
    #[arg(long)]
    stop: bool,
    /// Say what the bird can see, and exit
    #[arg(long)]
    status: bool,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    if !args.stop && !args.status {
        return keep_watch(world, false);
    }
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    if args.status {
        let PresenceStatus { seen, remedy, .. } =
            PresenceStatus::from_here(world, &settings, &journal);
        let remedy = remedy.map(|remedy| format!("\nto see more: {remedy}")).unwrap_or_default();
        let calls = describe_calls(world, &settings, &journal);
        return output::print(output::rows(&format!("{seen}{remedy}\n{calls}")));
    }
    let was_running = lock::stop_watcher(journal.state)?;
    output::print(if !was_running {
        "no watcher is running\n"
    } else if settings.presence == Some(Presence::Watch) {
        "the watcher has stopped; the next prompt starts one while CANARY_PRESENCE is watch\n"
    } else {
        "the watcher has stopped\n"
    })
}

pub fn keep_watch(world: &World, is_detached: bool) -> Result<()> {
    if is_detached {
        process::detach();
    }
    let settings = super::checked_settings(world)?;
    migrate(world, &settings);
    let watcher = Watcher::begin(world, &settings)?;
    output::print(watcher.describe() + "\n")?;
    output::print(format!("the watcher has left: {}\n", watcher.run(announce_change)))
}
