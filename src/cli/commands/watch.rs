//! `canary watch`: runs or controls the watcher, which notes input and calls.

use anyhow::{Context, Result};

use crate::cli::hooks::on_change::announce_change;
use crate::cli::open_journal;
use crate::os::{World, output, process};
use crate::settings::Settings;
use crate::watcher::wishes::Wishes;
use crate::watcher::{self, Sight, Watcher, exports, lock};

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Args {
    /// End the watcher that is running
    #[arg(long)]
    stop: bool,
    /// Say what the bird can see, and exit
    #[arg(long)]
    status: bool,
    /// Print each program's name and class as it comes to the front or records, until Ctrl-C
    #[arg(long)]
    programs: bool,
    /// Run with no terminal and no output, if the settings ask for a watcher, as a login does
    #[arg(long)]
    detached: bool,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    if !args.stop && !args.status && !args.programs {
        return keep_watch(world, args.detached);
    }
    let settings = super::checked_settings(world)?;
    if args.status {
        print_status()
    } else if args.programs {
        watcher::log_programs(world, &settings, output::print)
    } else {
        stop(&settings)
    }
}

fn print_status() -> Result<()> {
    let mut rows = Vec::new();
    for Sight { seen, remedy, .. } in watcher::sights() {
        rows.push(seen);
        if let Some(remedy) = remedy {
            rows.push(format!("to see more: {remedy}"));
        }
    }
    output::print(output::rows(&rows.join("\n")))
}

fn stop(settings: &Settings) -> Result<()> {
    let was_running = lock::stop_watcher(settings.state_folder())?;
    output::print(if !was_running {
        "no watcher is running\n"
    } else if settings.sensing.wants_watcher {
        "the watcher has stopped; the next prompt starts one while CANARY_PRESENCE is watch\n"
    } else {
        "the watcher has stopped\n"
    })
}

/// Runs the watcher. A detached one is from a hook or a login, and has nobody to tell anything.
pub fn keep_watch(world: &World, is_detached: bool) -> Result<()> {
    if is_detached {
        process::detach();
    }
    super::checked_settings(world)?;
    let (world, settings) = exports::observe();
    // A login starts it whatever the settings have become since setup.
    if is_detached && (settings.disabled || !Wishes::of(&settings).want_watcher()) {
        return Ok(());
    }
    // Opening the journal brings in what version 1 stored.
    open_journal(&world, &settings);
    let watcher = Watcher::begin(&world, &settings)?;
    if is_detached {
        if let Some(watcher) = watcher {
            watcher.run(announce_change);
        }
        return Ok(());
    }
    let watcher = watcher.context("a watcher is running already; `canary watch --stop` ends it")?;
    output::print(watcher.describe() + "\n")?;
    output::print(format!("the watcher has left: {}\n", watcher.run(announce_change).in_words()))
}
