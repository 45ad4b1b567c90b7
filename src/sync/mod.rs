//! Exchanges journal lines with other machines. The journal is a set, so to sync is to take the
//! union of what each side offers. docs/contributing/storage.md has the protocol and the folder's
//! layout.

mod address;
mod bird_settings;
mod client;
mod folder;
mod introduction;
mod lines;
mod link;
mod machine;
mod offer;
mod placing;
mod plan;
mod round;
mod server;
mod ssh;
mod status;
mod traffic;
mod transport;
mod zone;

use anyhow::Result;

pub use self::address::{Address, lasting_name, setting_as_meant, setting_for, shell_word};
use self::client::{Client, Visit};
pub use self::machine::ThisMachine;
pub use self::server::serve;
pub use self::ssh::Background;
use self::status::Findings;
pub use self::status::PeerStatus;
pub use self::traffic::Traffic;
use crate::disabled;
use crate::os::World;
use crate::settings;
use crate::state::Declaration;

pub const FILES: &[Declaration] = &[
    offer::KNOWN_DATES.declaration,
    round::LASTING_DIFFERENCES.declaration,
    folder::AGREED_MONTHS.declaration,
    introduction::KNOWN_MACHINES.declaration,
    status::PEERS.declaration,
    zone::OWN_AFTER.declaration,
    placing::UNPLACED_FROM.declaration,
];

/// A sync goes on until a pass finds nothing to move, which is usually the second or the third.
const MOST_PASSES: usize = 64;

pub struct Peer {
    /// Its name, as the setting has it or would have it.
    pub name: String,
    address: Address,
    /// The connection, which is kept from one sync to the next.
    client: Option<Client>,
}

/// Who has asked for a sync.
#[derive(Clone, Copy)]
pub enum Starter<'a> {
    Watcher(Background<'a>),
    /// A person is there, to answer ssh's questions and to want a missing folder made. `confirm`
    /// is given the reason to doubt that a peer is theirs, and says whether it is.
    Person {
        confirm: &'a dyn Fn(&str) -> bool,
    },
}

impl<'a> Starter<'a> {
    fn background(self) -> Option<Background<'a>> {
        match self {
            Self::Watcher(background) => Some(background),
            Self::Person { .. } => None,
        }
    }
}

/// What a sync has done.
pub struct Success {
    pub traffic: Traffic,
    /// Whose state folder it has reached, if that is another than the last time.
    pub newly_reached: Option<String>,
    /// What keeps the two birds from being the same.
    pub problem: Option<String>,
}

impl Peer {
    pub fn named(name: &str, world: &World) -> Self {
        Self { name: name.into(), address: Address::of(name, world), client: None }
    }

    /// Syncs, and notes how that went. A failure is noted only for a peer that is in the settings.
    pub fn sync(&mut self, machine: ThisMachine, starter: Starter) -> Result<Success> {
        let state = machine.journal.state;
        let now = machine.world.now.unix;
        // The side that answers leaves this to its hooks, since it may not see every config file.
        if !settings::load_from_files(machine.world).disabled {
            disabled::note_enabled(state, None, now);
        }
        let mut status = PeerStatus::of(state, &self.name);
        let last_id = status.findings.reached.as_ref().map(|reached| reached.id);
        let name = shell_word(&self.name).into_owned();
        let mut traffic = Traffic::default();
        let outcome = self.exchange_and_place(
            machine,
            &Visit { starter, name: &name, last_id },
            &mut traffic,
        );
        if traffic.received.lines > 0 {
            // The next prompt is spared the replay.
            machine.journal.load();
        }
        match outcome {
            Ok(findings) => {
                let reached =
                    findings.reached.as_ref().filter(|reached| Some(reached.id) != last_id);
                let newly_reached = reached.map(|reached| reached.folder.clone());
                status.note_success(findings, now);
                status.save(state);
                Ok(Success { traffic, newly_reached, problem: status.problem() })
            }
            Err(error) if machine.settings.peers.contains(&self.name) => {
                let ssh_agent = starter.background().and_then(|background| background.ssh_agent);
                status.note_failure(&error, ssh_agent, now);
                status.save(state);
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.address, Address::Folder(_))
    }

    /// Hangs up, unless the connection is still wanted.
    pub fn stay_connected(&mut self, is_wanted: bool) {
        self.client.take_if(|_| !is_wanted);
    }

    fn exchange_and_place(
        &mut self,
        machine: ThisMachine,
        visit: &Visit,
        traffic: &mut Traffic,
    ) -> Result<Findings> {
        let findings = self.exchange(machine, visit, traffic)?;
        // This waits for the last line, which may be work in person that shows the zone.
        if placing::place_remote_work(machine)? {
            // The copies tell of no new work, so they are not counted.
            self.exchange(machine, visit, &mut Traffic::default())?;
        }
        Ok(findings)
    }

    fn exchange(
        &mut self,
        machine: ThisMachine,
        visit: &Visit,
        traffic: &mut Traffic,
    ) -> Result<Findings> {
        let background = visit.starter.background();
        let client = match (self.client.take(), &self.address) {
            (Some(client), _) => client,
            (None, Address::Ssh(host)) => {
                Client::connect(ssh::to_host(host, background), visit.starter)?
            }
            (None, Address::Command(text)) => {
                Client::connect(ssh::through_command(text, background), visit.starter)?
            }
            (None, Address::Folder(path)) => {
                if background.is_none() {
                    folder::make(path)?;
                }
                return folder::sync(path, machine, traffic);
            }
        };
        let findings = client.sync(machine, visit, traffic)?;
        self.client = Some(client);
        Ok(findings)
    }
}
