//! One agent session, as the table and the JSON show it.

use std::path::PathBuf;

use serde::Serialize;

use crate::os::processes::Process;
use crate::time::{Seconds, Stamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Waiting,
    Working,
    Idle,
    Stopped,
}

#[derive(Clone, Serialize)]
pub struct Session {
    pub state: State,
    /// The state is inferred from processes, and not read from the session's records.
    pub guessed: bool,
    pub since: Option<Stamp>,
    pub kind: String,
    pub model: Option<String>,
    pub folder: Option<String>,
    pub branch: Option<String>,
    pub turns: Option<usize>,
    pub errors: Option<usize>,
    pub cpu_percent: f64,
    pub memory_bytes: u64,
    pub uptime_seconds: Seconds,
    pub pid: u32,
    pub terminal: Option<String>,
    /// The folder that it was started in, which is the one that an editor has open.
    #[serde(skip)]
    pub project: Option<PathBuf>,
    /// Its own process, then each ancestor.
    #[serde(skip)]
    pub lineage: Vec<Process>,
}
