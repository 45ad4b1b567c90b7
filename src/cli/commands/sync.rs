//! `canary sync`.

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::cli::{migrate, open_journal};
use crate::journal::Journal;
use crate::os::{World, output};
use crate::settings::{self, Settings};
use crate::sync::{self, Peer, PeerStatus, Traffic};
use crate::text::counted;

const NO_PEER: &str = "no peer is set, and a machine that is only synced with needs none; name one, as in `canary sync devbox` or `canary config sync ~/Sync/canary`";

#[derive(clap::Args)]
pub struct Args {
    /// An ssh destination, or a folder if it has a / in it [default: those in the sync setting]
    #[arg(value_name = "PEER")]
    peers: Vec<String>,
    /// Sync through a command that runs its arguments on the other side, as `docker exec -i dev` does
    #[arg(long, value_name = "COMMAND")]
    via: Vec<String>,
    /// Say how the last sync with each peer went
    #[arg(long, exclusive = true)]
    status: bool,
    /// Be the other side, on standard input and output
    #[arg(long, exclusive = true)]
    stdio: bool,
}

pub fn run(world: &World, args: &Args) -> Result<ExitCode> {
    if args.stdio {
        migrate(world, &settings::load(world));
        return sync::serve().map(|()| ExitCode::SUCCESS);
    }
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    if args.status {
        print_status(world, &settings, &journal)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut named = args.peers.clone();
    named.extend(args.via.iter().map(|command| format!("via:{command}")));
    let names = if named.is_empty() { &settings.peers } else { &named };
    ensure!(!names.is_empty(), NO_PEER);
    let mut code = ExitCode::SUCCESS;
    for name in names {
        match Peer::named(name, world, true).sync(world, &journal) {
            Ok(traffic) => print_success(name, traffic, &journal)?,
            Err(error) => {
                output::warn(&format!("{name}: {error:#}"));
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

fn print_status(world: &World, settings: &Settings, journal: &Journal) -> Result<()> {
    let known = PeerStatus::all(journal.state).map(|status| status.name);
    let names: BTreeSet<String> = known.chain(settings.peers.clone()).collect();
    let rows: Vec<_> = names
        .iter()
        .map(|name| PeerStatus::of(journal.state, name).describe(world.now.unix))
        .collect();
    let text = if rows.is_empty() { NO_PEER.into() } else { rows.join("\n") };
    output::print(output::rows(&text))
}

fn print_success(name: &str, traffic: Traffic, journal: &Journal) -> Result<()> {
    let sent = counted(traffic.sent as u32, "event");
    let received = counted(traffic.received as u32, "event");
    let mut row = format!("{name}: sent {sent}, received {received}");
    if let Some(problem) = PeerStatus::of(journal.state, name).problem() {
        row += &format!("; {problem}");
    }
    output::print(output::rows(&row))
}
