use anyhow::Result;

use crate::os::{World, output, process};
use crate::settings::Presence;
use crate::store::Store;
use crate::watcher::{Sight, Watcher};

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
    let store = Store::open(world, &settings);
    if args.status {
        let Sight { seen, remedy, .. } = Sight::from_here(world, &settings, &store);
        let remedy = remedy.map(|it| format!("\nto see more: {it}")).unwrap_or_default();
        return output::print(output::rows(&(seen + &remedy)));
    }
    output::print(match (store.dismiss_watcher()?, settings.presence) {
        (false, _) => "no watcher is running\n",
        (true, Some(Presence::Watch)) => {
            "the watcher has stopped; the next prompt starts one while CANARY_PRESENCE is watch\n"
        }
        (true, _) => "the watcher has stopped\n",
    })
}

pub fn keep_watch(world: &World, is_detached: bool) -> Result<()> {
    if is_detached {
        process::detach();
    }
    let watcher = Watcher::begin(world, &super::checked_settings(world)?)?;
    output::print(watcher.sight() + "\n")?;
    output::print(format!("the watcher has left: {}\n", watcher.run().reason()))
}
