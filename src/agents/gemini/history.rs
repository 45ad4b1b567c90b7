//! Gemini CLI's past: a `logs.json` for each project, which has only what was typed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Gemini;
use super::log::is_built_in;
use crate::agents::Agent;
use crate::agents::history::{DamagedLines, History, Sink};
use crate::hours::Kind;
use crate::os::records::files_below;
use crate::os::{World, files};
use crate::time::parse_rfc3339;

#[derive(Deserialize)]
struct Typed {
    message: String,
    timestamp: String,
}

impl History for Gemini {
    fn files(&self, world: &World) -> Vec<PathBuf> {
        let folder = self.folder(world);
        // In its sandbox on macOS, it may not write to its own folder.
        let in_sandbox = folder.with_file_name(".cache/.gemini");
        [folder, in_sandbox].map(|root| files_below(&root.join("tmp"), 2, "/logs.json")).concat()
    }

    fn recognises_document(&self, start: &str) -> bool {
        start.starts_with('[') && start.contains("\"messageId\"")
    }

    fn read(&self, path: &Path, _: &World, sink: Sink) -> Result<DamagedLines> {
        let text = files::read_text(path)?.unwrap_or_default();
        let log: Vec<Typed> = serde_json::from_str(&text)
            .with_context(|| format!("cannot read {}", path.display()))?;
        for typed in log.iter().filter(|typed| !is_built_in(&typed.message)) {
            // Import reports a time of zero as an impossible one.
            let time = parse_rfc3339(&typed.timestamp).unwrap_or(0);
            sink(time, Kind::ImportedPrompt(self.journal_name()));
        }
        Ok(0)
    }
}
