//! Makes a source of each agent that keeps a history. The agent's own folder says how to read it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;

use super::{Sink, Source};
use crate::agents::{AGENTS, DEFAULT_AGENT, History};
use crate::os::World;

static SOURCES: LazyLock<Vec<AgentHistory>> = LazyLock::new(|| {
    let mut histories: Vec<_> = AGENTS.iter().filter_map(|agent| agent.history()).collect();
    // Files are recognised from the end of the list, and the default agent's marks are the loosest.
    histories.sort_by_key(|history| (history.name() != DEFAULT_AGENT.name(), history.name()));
    histories.into_iter().map(AgentHistory).collect()
});

struct AgentHistory(&'static dyn History);

pub fn sources() -> impl Iterator<Item = &'static dyn Source> {
    SOURCES.iter().map(|history| history as &dyn Source)
}

impl Source for AgentHistory {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        self.0.files(&self.0.folder(world))
    }

    fn recognises(&self, start: &str) -> bool {
        self.0.recognises_file(start)
    }

    fn read(&self, path: &Path, world: &World, sink: Sink) -> Result<()> {
        self.0.read(path, &self.0.folder(world), sink)
    }
}
