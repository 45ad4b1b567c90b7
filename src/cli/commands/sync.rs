//! `canary sync`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::cli::open_journal;
use crate::journal::Journal;
use crate::os::{World, output, question};
use crate::settings::{self, Settings};
use crate::sync::{self, Address, Peer, PeerStatus, Starter, Success, ThisMachine, Traffic};
use crate::text::{counted, escaped};
use crate::watcher::knows_desktop;

const NO_PEER: &str = "no peer is set, and a machine that is only synced with needs none; name one, as in `canary sync devbox` or `canary config sync ~/Sync/canary`";

#[derive(clap::Args)]
pub struct Args {
    /// An ssh destination, or a folder if it has a / in it [default: those in the sync setting]
    #[arg(value_name = "PEER")]
    peers: Vec<String>,
    /// Sync through a command that runs its arguments on the other side, as `docker exec -i dev` does
    #[arg(long, value_name = "COMMAND")]
    via: Vec<String>,
    /// Go ahead although the other side is synced from another machine and has no event in common with this one, as on a new laptop
    #[arg(long)]
    same_person: bool,
    /// Say how the last sync with each peer went
    #[arg(long, exclusive = true)]
    status: bool,
    /// Be the other side, on standard input and output
    #[arg(long, exclusive = true)]
    stdio: bool,
}

pub fn run(world: &World, args: &Args) -> Result<ExitCode> {
    if args.stdio {
        // Opening the journal brings in what version 1 stored.
        open_journal(world, &settings::load(world));
        return sync::serve(knows_desktop).map(|()| ExitCode::SUCCESS);
    }
    let settings = super::checked_settings(world)?;
    let journal = open_journal(world, &settings);
    if args.status {
        print_status(world, &settings, &journal)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut typed = args.peers.clone();
    typed.extend(args.via.iter().map(|command| format!("via:{command}")));
    let names = if typed.is_empty() { &settings.peers } else { &typed };
    ensure!(!names.is_empty(), NO_PEER);

    let machine =
        ThisMachine { world, settings: &settings, journal: &journal, has_desktop: knows_desktop };
    let starter = Starter::Person { confirm: &|doubt| args.same_person || ask_whether_own(doubt) };
    let mut kept = settings.peers.clone();
    let mut code = ExitCode::SUCCESS;
    for name in names {
        let mut peer = Peer::named(&name_in_setting(name, machine), world);
        match peer.sync(machine, starter) {
            Ok(success) => {
                print_success(name, &success)?;
                if !kept.contains(&peer.name) {
                    kept.push(peer.name);
                }
            }
            Err(error) => {
                output::warn(&format!("{name}: {error:#}{}", folder_hint(name, world)));
                code = ExitCode::FAILURE;
            }
        }
    }
    if kept != settings.peers {
        let value = sync::setting_for(&kept, world);
        let command = format!("canary config sync {}", sync::shell_word(&value));
        output::print(output::rows(&format!("To keep syncing in the background: {command}")))?;
    }
    Ok(code)
}

/// Gives the name that the setting has for this peer, or else the one that it would need.
fn name_in_setting(typed: &str, machine: ThisMachine) -> String {
    let name = sync::lasting_name(typed, machine.world);
    let address = Address::of(&name, machine.world);
    let mut set = machine.settings.peers.iter();
    set.find(|set| *set == typed || Address::of(set, machine.world) == address)
        .cloned()
        .unwrap_or(name)
}

/// Says how to name a folder, if one was taken for a host.
fn folder_hint(name: &str, world: &World) -> String {
    if matches!(Address::of(name, world), Address::Ssh(_)) && Path::new(name).is_dir() {
        format!("; for the folder of that name, write ./{name}")
    } else {
        String::new()
    }
}

/// Says whether a person at a terminal has answered yes.
fn ask_whether_own(doubt: &str) -> bool {
    let question = format!("{}\nIs it yours alone, as when this is a new laptop?", escaped(doubt));
    question::ask_yes_or_no(&question, false) == Some(true)
}

/// Lists the peers that are set, and the last success with any other.
fn print_status(world: &World, settings: &Settings, journal: &Journal) -> Result<()> {
    let now = world.now.unix;
    let mut rows = BTreeMap::new();
    for status in PeerStatus::all(journal.state).filter(|status| status.last_success.is_some()) {
        rows.insert(status.name.clone(), status.describe_success(now));
    }
    for name in &settings.peers {
        rows.insert(name.clone(), PeerStatus::of(journal.state, name).describe(now));
    }
    let rows: Vec<String> = rows.into_values().collect();
    let text = if rows.is_empty() { NO_PEER.into() } else { rows.join("\n") };
    output::print(output::rows(&text))
}

fn print_success(name: &str, success: &Success) -> Result<()> {
    let Traffic { sent, received } = &success.traffic;
    let problem = success.problem.as_ref().map(|problem| format!("; {problem}"));
    let mut text = format!(
        "{name}: sent {}, received {}{}",
        counted(sent.events(), "event"),
        counted(received.events(), "event"),
        problem.unwrap_or_default()
    );
    if let Some(folder) = &success.newly_reached {
        text += &format!(
            "\nThat was the first sync with {folder}: {} went there, and {} came here.",
            counted(sent.days.len() as u32, "day"),
            counted(received.days.len() as u32, "day")
        );
    }
    output::print(output::rows(&text))
}
