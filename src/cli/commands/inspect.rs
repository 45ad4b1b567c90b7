//! `canary inspect`: counts what an agent's transcript holds.

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::agents::Inspection;
use crate::os::output;

pub fn run(transcript: &Path, json: bool) -> Result<()> {
    let inspection = Inspection::of_any(transcript).map_err(|error| {
        let remedy = "transcripts are the .jsonl files under ~/.claude/projects, ~/.codex/sessions and ~/.copilot/session-state";
        anyhow!("cannot read {}: {error}; {remedy}", transcript.display())
    })?;
    if json {
        return output::print_json(&inspection);
    }
    let rows = [
        ("turns", inspection.turns),
        ("errors", inspection.errors),
        ("repeats", inspection.reps),
        ("interruptions", inspection.interruptions),
        ("compactions", inspection.compactions),
        ("skipped lines", inspection.skipped_lines),
    ];
    output::print(rows.map(|(name, count)| format!("{name:<15}{count}\n")).concat())
}
