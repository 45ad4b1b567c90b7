//! How the last sync with each peer went.

use std::fmt;
use std::path::Path;

use anyhow::Error;
use serde::{Deserialize, Serialize};

use super::introduction::describe_clock;
use crate::hash::hash;
use crate::state::{Dated, DeletedBy, Slot, StateFile, StateFolder};
use crate::time::{HOUR, MINUTE, Seconds, UnixTime, span};

pub const PEERS: StateFile<PeerStatus> =
    StateFile::keyed("local/peers", DeletedBy::forget_in_part::<PeerStatus>());

/// A server may lock an account or ban an address for a few failed logins in a row.
const WAIT_AFTER_REFUSAL: Seconds = 6 * HOUR;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PeerStatus {
    pub name: String,
    pub last_success: Option<UnixTime>,
    /// Why the latest try failed, if it did.
    error: Option<String>,
    /// What the last success found.
    pub(super) findings: Findings,
    hold: Option<Hold>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// A folder has none.
    pub reached: Option<Reached>,
    /// How far its clock is ahead.
    pub clock_difference: Seconds,
    pub settings_difference: Option<String>,
    /// The name of a folder's latest file that is empty, and so may stand for one not downloaded.
    pub empty_file: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Reached {
    pub id: u64,
    /// Whose state folder it is, and where.
    pub folder: String,
}

/// The background leaves a peer alone after a refusal.
#[derive(Serialize, Deserialize)]
struct Hold {
    since: UnixTime,
    /// A hash of the socket of each ssh agent that has been tried.
    agents: Vec<u64>,
}

/// A failure that trying again cannot mend.
#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl Dated for PeerStatus {
    fn since(mut self, time: UnixTime) -> Option<Self> {
        // That it has synced is kept, to say which peers still have copies.
        self.last_success = self.last_success.map(|at| at.max(time));
        self.hold.take_if(|hold| hold.since < time);
        Some(self)
    }
}

impl PeerStatus {
    pub fn of(state: StateFolder, name: &str) -> Self {
        Self { name: name.into(), ..file_of(state, name).read().unwrap_or_default() }
    }

    /// Lists every peer that has a status, the latest first.
    pub fn all(state: StateFolder) -> impl Iterator<Item = Self> {
        PEERS.latest_first(state).map(|(_, status)| status)
    }

    /// Gives a line for each peer that has had this machine's days, for whoever deletes them here.
    pub fn describe_copies(state: StateFolder) -> Vec<String> {
        let synced = Self::all(state).filter(|peer| peer.last_success.is_some());
        synced.map(|peer| format!("{} still has copies", peer.name)).collect()
    }

    pub(super) fn note_success(&mut self, findings: Findings, now: UnixTime) {
        self.last_success = Some(now);
        self.findings = findings;
        self.error = None;
        self.hold = None;
    }

    pub(super) fn note_failure(&mut self, error: &Error, ssh_agent: Option<&Path>, now: UnixTime) {
        self.error = Some(format!("{error:#}"));
        if error.is::<Refusal>() {
            let earlier = self.hold.take().filter(|hold| hold.lasts_until(now));
            let mut agents = earlier.map(|hold| hold.agents).unwrap_or_default();
            agents.extend(ssh_agent.map(agent_key));
            self.hold = Some(Hold { since: now, agents });
        }
    }

    pub(super) fn save(&self, state: StateFolder) {
        let _ = file_of(state, &self.name).save(self);
    }

    /// Says whether the background has to wait. An agent that has not been tried may have the key.
    pub fn is_on_hold(&self, ssh_agent: Option<&Path>, now: UnixTime) -> bool {
        let Some(hold) = self.hold.as_ref().filter(|hold| hold.lasts_until(now)) else {
            return false;
        };
        ssh_agent.is_none_or(|agent| hold.agents.contains(&agent_key(agent)))
    }

    /// Describes the latest error, or else what keeps the two birds from being the same.
    pub fn problem(&self) -> Option<String> {
        if self.error.is_some() {
            return self.error.clone();
        }
        let Findings { clock_difference, settings_difference, empty_file, .. } = &self.findings;
        let mut problems = Vec::new();
        if clock_difference.abs() > MINUTE {
            problems.push(describe_clock(*clock_difference));
        }
        problems.extend(settings_difference.clone());
        problems.extend(empty_file.iter().map(|name| {
            format!("{name} is empty; download it if it is online only, and otherwise delete it")
        }));
        if problems.is_empty() { None } else { Some(problems.join("; ")) }
    }

    /// Says when the last success was, and with whom.
    pub fn describe_success(&self, now: UnixTime) -> String {
        let Some(time) = self.last_success else { return format!("{}: never synced", self.name) };
        let reached = self.findings.reached.as_ref();
        let folder = reached.map(|reached| format!(" with {}", reached.folder)).unwrap_or_default();
        format!("{}: synced {} ago{folder}", self.name, span((now - time).max(0)))
    }

    pub fn describe(&self, now: UnixTime) -> String {
        let mut parts = vec![self.describe_success(now)];
        parts.extend(self.problem());
        if let Some(hold) = self.hold.as_ref().filter(|hold| hold.lasts_until(now)) {
            let left = span(hold.since + WAIT_AFTER_REFUSAL - now);
            parts.push(format!("the background waits for `canary sync`, or for {left}"));
        }
        parts.join("; ")
    }
}

impl Hold {
    fn lasts_until(&self, now: UnixTime) -> bool {
        // A clock that has been put back must not make it last for days.
        (now - self.since).abs() < WAIT_AFTER_REFUSAL
    }
}

fn agent_key(socket: &Path) -> u64 {
    hash(&[socket.as_os_str().as_encoded_bytes()])
}

fn file_of<'a>(state: StateFolder<'a>, name: &str) -> Slot<'a, PeerStatus> {
    PEERS.with_key(state, hash(&[name.as_bytes()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused_with(agent: &str) -> PeerStatus {
        let mut status = PeerStatus::default();
        status.note_failure(&Refusal("no".into()).into(), Some(Path::new(agent)), 0);
        status
    }

    #[test]
    fn a_refusal_holds_for_six_hours() {
        let status = refused_with("a");
        assert_eq!([6 * HOUR - 1, 6 * HOUR].map(|now| status.is_on_hold(None, now)), [true, false]);
    }

    #[test]
    fn each_new_agent_gets_one_try() {
        let mut status = refused_with("a");
        let agents = ["a", "b"].map(|agent| Some(Path::new(agent)));
        assert_eq!(agents.map(|agent| status.is_on_hold(agent, 60)), [true, false]);
        status.note_failure(&Refusal("no".into()).into(), agents[1], 60);
        assert_eq!(agents.map(|agent| status.is_on_hold(agent, 120)), [true, true]);
    }

    #[test]
    fn a_failure_that_may_pass_holds_nothing() {
        let mut status = PeerStatus::default();
        status.note_failure(&anyhow::anyhow!("no route"), None, 0);
        assert!(!status.is_on_hold(None, 1));
    }
}
