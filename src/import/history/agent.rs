//! Makes a source of each agent that keeps a history. The agent's own folder says how to read it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;

use super::{Reason, Sink, Source};
use crate::agents::{AGENTS, History};
use crate::os::World;

static SOURCES: LazyLock<Vec<AgentHistory>> = LazyLock::new(|| {
    let mut histories: Vec<_> = AGENTS.iter().filter_map(|agent| agent.history()).collect();
    histories.sort_by_key(|history| history.name());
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
        self.0.files(world)
    }

    fn recognises_document(&self, start: &str) -> bool {
        self.0.recognises_document(start)
    }

    fn read(&self, path: &Path, world: &World, sink: &mut dyn Sink) -> Result<()> {
        if self.0.is_compressed(path) {
            sink.leave_out(Reason::Compressed, 1);
            return Ok(());
        }
        let damaged = self.0.read(path, world, &mut |time, kind| sink.take(time, kind))?;
        sink.leave_out(Reason::Damaged, damaged);
        Ok(())
    }
}
