//! The JSON that an agent pipes to a hook.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;
use std::time::Duration;

use super::json::Document;
use super::{AGENTS, Agent};
use crate::os::{World, process};

const MAX_BYTES: usize = 1 << 20;
/// For a host that leaves the pipe open.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Payload {
    /// The agent's own process, by which the aviary knows it.
    pub pid: Option<u32>,
    pub model: Option<String>,
    pub folder: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
}

impl Payload {
    /// None for a terminal, for junk, and for more than the limit.
    pub fn from_stdin(world: &World) -> Option<(&'static dyn Agent, Self)> {
        if stdin().is_terminal() {
            return None;
        }
        let bytes = process::read_briefly(stdin(), MAX_BYTES, world.patience(PATIENCE))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let document = Document::parse(&text)?;
        AGENTS.iter().find_map(|&agent| Some((agent, agent.payload(document.root(), world)?)))
    }
}
