//! Gemini CLI's `logs.json` for each project, which has only what was typed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::agent::{folder_of, prompt_to};
use super::{Sink, Source, files_below};
use crate::agents::is_built_into_gemini;
use crate::os::{World, files};
use crate::time::parse_rfc3339;

pub struct Gemini;

#[derive(Deserialize)]
struct Typed {
    message: String,
    timestamp: String,
}

impl Source for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn files(&self, world: &World) -> Vec<PathBuf> {
        files_below(&folder_of(self.name(), world).join("tmp"), 2, "/logs.json")
    }

    fn recognises(&self, start: &str) -> bool {
        start.starts_with('[') && start.contains("\"messageId\"")
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<()> {
        let text = files::read_text(path)?.unwrap_or_default();
        let log: Vec<Typed> = serde_json::from_str(&text)
            .with_context(|| format!("cannot read {}", path.display()))?;
        for typed in log.iter().filter(|typed| !is_built_into_gemini(&typed.message)) {
            sink(parse_rfc3339(&typed.timestamp).unwrap_or(0), prompt_to(self.name()));
        }
        Ok(())
    }
}
