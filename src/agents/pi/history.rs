//! pi's past: its session files. Their entries share no ids with the extension's events, so only
//! the prompts are taken, which import matches by time.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Pi;
use crate::agents::history::{self, History, Sink};
use crate::agents::transcript_entry::{Parsed, TURN, TranscriptEntry};
use crate::agents::{Json, ParserState};
use crate::os::records::files_below;

impl History for Pi {
    fn files(&self, folder: &Path) -> Vec<PathBuf> {
        files_below(&folder.join("sessions"), 2, ".jsonl")
    }

    fn recognises_file(&self, start: &str) -> bool {
        start.starts_with(r#"{"type":"session","#)
    }

    fn read(&self, path: &Path, _: &Path, sink: Sink) -> Result<()> {
        history::read_prompts_of_run(self, parse_entry, path, sink)
    }
}

fn parse_entry(line: Json, _: &mut ParserState) -> Parsed {
    if !line.get("message.role").is("user") {
        return Parsed::Irrelevant;
    }
    let milliseconds = line.get("message.timestamp").number::<i64>();
    let time = milliseconds.map(|milliseconds| milliseconds / 1000);
    Parsed::Entry(TranscriptEntry::new(time, None, vec![TURN]))
}
