//! How the last sync with each peer went.

use anyhow::Error;
use serde::{Deserialize, Serialize};

use crate::hash::hash;
use crate::store::{SessionFile, Store};
use crate::time::{MINUTE, Seconds, UnixTime, span};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PeerStatus {
    pub name: String,
    pub last_success: Option<UnixTime>,
    /// None unless the latest try failed.
    error: Option<String>,
    /// How far its clock is ahead.
    clock_difference: Seconds,
}

impl PeerStatus {
    pub fn of(store: &Store, name: &str) -> Self {
        Self { name: name.into(), ..store.session_file(file_of(name)).unwrap_or_default() }
    }

    /// Saves how the latest try went.
    pub(super) fn update(
        mut self,
        store: &Store,
        now: UnixTime,
        error: Option<&Error>,
        clock_difference: Seconds,
    ) {
        if error.is_none() {
            self.last_success = Some(now);
        }
        self.error = error.map(|error| format!("{error:#}"));
        self.clock_difference = clock_difference;
        store.wait_and_save_session_file(file_of(&self.name), &self);
    }

    /// An error, or a clock that would put its work at the wrong time.
    pub fn problem(&self) -> Option<String> {
        let (size, is_ahead) = (self.clock_difference.abs(), self.clock_difference > 0);
        let side = if is_ahead { "ahead of" } else { "behind" };
        self.error
            .clone()
            .or((size > MINUTE).then(|| format!("its clock is {} {side} this one", span(size))))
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

fn file_of(name: &str) -> SessionFile {
    SessionFile::Peer(hash(&[name.as_bytes()]))
}
