//! How the last sync with each peer went.

use anyhow::Error;
use serde::{Deserialize, Serialize};

use crate::hash::hash;
use crate::state::{DeletedBy, Slot, StateFile, StateFolder};
use crate::time::{MINUTE, Seconds, UnixTime, span};

pub const PEERS: StateFile<PeerStatus> = StateFile::keyed("local/peers", DeletedBy::Purge);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PeerStatus {
    pub name: String,
    pub last_success: Option<UnixTime>,
    /// Why the latest try failed, if it did.
    error: Option<String>,
    /// How far its clock is ahead.
    clock_difference: Seconds,
}

impl PeerStatus {
    pub fn of(state: StateFolder, name: &str) -> Self {
        Self { name: name.into(), ..file_of(state, name).read().unwrap_or_default() }
    }

    /// Lists every peer that a sync has been tried with, the latest first.
    pub fn all(state: StateFolder) -> impl Iterator<Item = Self> {
        PEERS.latest_first(state).map(|(_, status)| status)
    }

    /// Saves how the latest try went.
    pub(super) fn update(
        mut self,
        state: StateFolder,
        now: UnixTime,
        error: Option<&Error>,
        clock_difference: Seconds,
    ) {
        if error.is_none() {
            self.last_success = Some(now);
        }
        self.error = error.map(|error| format!("{error:#}"));
        self.clock_difference = clock_difference;
        let _ = file_of(state, &self.name).save(&self);
    }

    /// Describes the latest error, or else a clock that would put the peer's work at the wrong time.
    pub fn problem(&self) -> Option<String> {
        if self.error.is_some() {
            return self.error.clone();
        }
        let size = self.clock_difference.abs();
        if size <= MINUTE {
            return None;
        }
        let side = if self.clock_difference > 0 { "ahead of" } else { "behind" };
        Some(format!("its clock is {} {side} this one", span(size)))
    }

    pub fn describe(&self, now: UnixTime) -> String {
        let success = match self.last_success {
            Some(time) => format!("synced {} ago", span((now - time).max(0))),
            None => "never synced".into(),
        };
        let problem = self.problem().map(|problem| format!("; {problem}")).unwrap_or_default();
        format!("{}: {success}{problem}", self.name)
    }
}

fn file_of<'a>(state: StateFolder<'a>, name: &str) -> Slot<'a, PeerStatus> {
    PEERS.with_key(state, hash(&[name.as_bytes()]))
}
