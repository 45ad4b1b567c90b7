//! Exchanges journal lines with other machines. The journal is a set, so to sync is to take the
//! union. docs/contributing/storage.md has the protocol and the folder's layout.

mod client;
mod exchange;
mod folder;
mod link;
mod plan;
mod server;
mod status;
mod transport;

use std::path::PathBuf;

use anyhow::Result;

use self::client::Client;
pub use self::server::serve;
pub use self::status::PeerStatus;
use crate::journal::Journal;
use crate::os::World;
use crate::state::Declaration;

pub const FILES: &[Declaration] = &[
    exchange::KNOWN_DIGESTS.declaration,
    folder::AGREED_MONTHS.declaration,
    status::PEERS.declaration,
];

/// A second pass finds nothing to move. It is made so that the next sync has nothing to read.
const PASSES: usize = 2;

pub struct Peer {
    /// Its name, as the person wrote it.
    pub name: String,
    route: Route,
    /// A person is there, to answer ssh's questions and to want a missing folder made.
    is_by_hand: bool,
    /// The connection, which is kept from one sync to the next.
    client: Option<Client>,
}

enum Route {
    Folder(PathBuf),
    /// The program that starts a shell on the other side, and then its arguments.
    Shell(Vec<String>),
}

/// The numbers of lines that a sync has moved.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Traffic {
    pub sent: usize,
    pub received: usize,
}

impl Peer {
    pub fn named(name: &str, world: &World, is_by_hand: bool) -> Self {
        let route = match name.strip_prefix("via:") {
            Some(command) => Route::Shell(transport::via(command)),
            None if name.contains('/') && !name.starts_with("ssh://") => {
                Route::Folder(world.expand_home(name))
            }
            None => Route::Shell(transport::over_ssh(name, is_by_hand)),
        };
        Self { name: name.into(), route, is_by_hand, client: None }
    }

    /// Syncs, and notes how that went.
    pub fn sync(&mut self, world: &World, journal: &Journal) -> Result<Traffic> {
        let mut traffic = Traffic::default();
        let outcome = self.exchange(world, journal, &mut traffic);
        let clock_difference = self.client.as_ref().map_or(0, |client| client.clock_difference);
        let status = PeerStatus::of(journal.state, &self.name);
        status.update(journal.state, world.now.unix, outcome.as_ref().err(), clock_difference);
        if traffic.received > 0 {
            // The next prompt is spared the replay.
            journal.load();
        }
        outcome.map(|()| traffic)
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.route, Route::Folder(_))
    }

    /// Hangs up, unless the connection is still wanted.
    pub fn stay_connected(&mut self, is_wanted: bool) {
        self.client.take_if(|_| !is_wanted);
    }

    fn exchange(&mut self, world: &World, journal: &Journal, traffic: &mut Traffic) -> Result<()> {
        for _ in 0..PASSES {
            let before = *traffic;
            match &self.route {
                Route::Folder(path) => folder::sync(path, journal, self.is_by_hand, traffic)?,
                Route::Shell(shell) => {
                    let client = match self.client.take() {
                        Some(client) => client,
                        None => Client::connect(shell, self.is_by_hand)?,
                    };
                    self.client = Some(client.sync(world, journal, traffic)?);
                }
            }
            if *traffic == before {
                break;
            }
        }
        Ok(())
    }
}
