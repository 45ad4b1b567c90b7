//! pi's session files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::agent::{folder_of, prompt_to};
use super::{Sink, Source, files_below, for_each_line};
use crate::os::World;
use crate::os::lines::Position;

pub struct Pi;

#[derive(Deserialize)]
struct Entry {
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    timestamp: i64,
}

impl Source for Pi {
    fn name(&self) -> &'static str {
        "pi"
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        files_below(&folder_of(self.name(), world).join("sessions"), 2, ".jsonl")
    }

    fn recognises(&self, start: &str) -> bool {
        start.starts_with(r#"{"type":"session","#)
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<()> {
        let mut prompts = Vec::new();
        for_each_line(path, Position::default(), |line| {
            let entry =
                serde_json::from_slice(line).ok().filter(|it: &Entry| it.message.role == "user");
            prompts.extend(entry.map(|entry| entry.message.timestamp / 1000));
        })?;
        // The file does not say who sent a prompt, but a script sends only one.
        if prompts.len() > 1 {
            prompts.into_iter().for_each(|time| sink(time, prompt_to(self.name())));
        }
        Ok(())
    }
}
