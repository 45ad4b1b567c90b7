//! The side that begins a sync: its connection, and how it gets to know the other side.

use std::io::{BufReader, IsTerminal, stderr};
use std::process::Command;
use std::time::Duration;

use anyhow::{Error, Result, anyhow, bail};

use super::Starter;
use super::bird_settings::BirdSettings;
use super::introduction::{self, Hello, Introduction};
use super::link::{BROKE_OFF, GREETING, Link};
use super::machine::ThisMachine;
use super::round::Round;
use super::status::{Findings, Reached, Refusal};
use super::traffic::Traffic;
use super::transport::Transport;
use crate::os::Deadline;

/// What the other side's `sh` is given to run. A login with no terminal often has a bare PATH.
const START: &str = "PATH=$HOME/.local/bin:$HOME/.cargo/bin:$PATH:/opt/homebrew/bin:/usr/local/bin; \
    echo; canary sync --stdio || echo canary-sync 0; exit";
const HOW_TO_INSTALL: &str = "install canary there as you did here, or on the same kind of machine copy this one to its ~/.local/bin";
const LOGIN_TIME: Duration = Duration::from_secs(20);
const PASSWORD_TIME: Duration = Duration::from_secs(120);

pub struct Client {
    transport: Transport,
}

/// Who asks for a sync, and what they know of the peer.
pub struct Visit<'a> {
    pub starter: Starter<'a>,
    /// The peer's name, as a word of a shell's.
    pub name: &'a str,
    /// The id that the peer had at the last success.
    pub last_id: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    LoggingIn,
    Greeted,
}

impl Client {
    pub fn connect(command: Command, starter: Starter) -> Result<Self> {
        let may_be_asked = starter.background().is_none() && stderr().is_terminal();
        let deadline = Deadline::after(if may_be_asked { PASSWORD_TIME } else { LOGIN_TIME });
        let client = Self { transport: Transport::start(command, deadline)? };
        client.greet().map_err(|error| client.explained(error, Stage::LoggingIn))?;
        Ok(client)
    }

    /// Syncs once. After a failure the client is of no more use.
    pub fn sync(
        &self,
        machine: ThisMachine,
        visit: &Visit,
        traffic: &mut Traffic,
    ) -> Result<Findings> {
        let mut round = Round::begin(&self.transport, machine);
        meet_and_exchange(&mut round, machine, visit, traffic)
            .map_err(|error| self.explained(error, Stage::Greeted))
    }

    fn greet(&self) -> Result<()> {
        let mut link = Link { reader: BufReader::new(&self.transport), writer: &self.transport };
        link.send(START)?;
        let (version, _) = link.receive_until(version_in)?;
        match version {
            _ if Some(version) == version_in(GREETING) => Ok(()),
            0 => bail!("canary is missing or too old there; {HOW_TO_INSTALL}"),
            1 => bail!("canary is older there; upgrade that one"),
            _ => bail!("canary is newer there; upgrade this one"),
        }
    }

    /// Hangs up. If the connection broke, what ssh said of it is added to the error.
    fn explained(&self, error: Error, stage: Stage) -> Error {
        let complaints = self.transport.hang_up();
        if error.to_string() != BROKE_OFF {
            return error;
        }
        // Once the key has been taken, any refusal was of something that the login ran.
        if let Some(refusal) = complaints.refusal.filter(|_| stage == Stage::LoggingIn) {
            return Refusal(format!("{BROKE_OFF}: {refusal}")).into();
        }
        match complaints.last_other {
            Some(complaint) => anyhow!("{BROKE_OFF}: {complaint}"),
            None => anyhow!(BROKE_OFF),
        }
    }
}

fn version_in(greeting: &str) -> Option<u32> {
    greeting.strip_prefix("canary-sync ")?.parse().ok()
}

/// Hears who the other side is, and only then exchanges lines with it.
///
/// Fails before any line has moved if its clock is far out, or if it may not be this person's.
fn meet_and_exchange(
    round: &mut Round,
    machine: ThisMachine,
    visit: &Visit,
    traffic: &mut Traffic,
) -> Result<Findings> {
    let hello = Hello { id: machine.id()? };
    let theirs = round.introduce(&hello)?;
    let clock_difference = theirs.checked_clock_difference(machine.world.later().unix)?;
    check_owner(round, &theirs, visit)?;

    introduction::remember(theirs.id, machine.journal.state)?;
    machine.prepare()?;
    round.join(hello.id)?;
    round.exchange(theirs.id, traffic)?;
    Ok(Findings {
        clock_difference,
        settings_difference: BirdSettings::of(machine.world).describe_difference(&theirs.settings),
        reached: Some(Reached { id: theirs.id, folder: theirs.folder }),
        empty_file: None,
    })
}

/// Fails if the other side may be somebody else's, unless the person says that it is theirs.
fn check_owner(round: &mut Round, theirs: &Introduction, visit: &Visit) -> Result<()> {
    let Visit { starter, name, last_id } = *visit;
    // A prompt that is still open makes a new state folder after a purge.
    let is_replaced = starter.background().is_some() && last_id.is_some_and(|id| id != theirs.id);
    if !theirs.is_synced_with_others && !is_replaced {
        return Ok(());
    }
    if round.has_event_in_common()? {
        return Ok(());
    }
    let folder = &theirs.folder;
    if !theirs.is_synced_with_others {
        bail!(Refusal(format!(
            "{folder} is not the state folder of the last sync, so nothing was synced; to fill it, run `canary sync {name}`"
        )));
    }
    let doubt = format!(
        "{folder} is synced from another machine and has no event in common with this one, so it may be somebody else's"
    );
    match starter {
        Starter::Person { confirm } if confirm(&doubt) => Ok(()),
        _ => bail!(Refusal(format!(
            "{doubt}; if it is yours alone, run `canary sync --same-person {name}`, and if you share that account, give yourself a CANARY_HOME there"
        ))),
    }
}
