//! The scenarios in sim/, compiled in.

use std::path::Path;

use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};

use crate::os::files;
use crate::sim::scenario::Scenario;
use crate::text::{embedded_below, suggestion};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/sim");

/// Lists a row for each scenario: its name, and the comment that it opens with.
pub fn list() -> String {
    let width = scenarios().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut rows = String::new();
    for (name, text) in scenarios() {
        let summary = text.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
        rows += &format!("{name:width$}  {summary}\n");
    }
    rows
}

/// Loads a built-in scenario by its bare name, or else a file.
pub fn load(wanted: &Path) -> Result<Scenario> {
    let typed = wanted.to_string_lossy();
    if let Some((name, text)) = scenarios().find(|&(name, _)| name == typed) {
        return Scenario::parse(&format!("sim/{name}.day"), text);
    }
    match files::read_text(wanted)? {
        Some(text) => Scenario::parse(&typed, &text),
        None => bail!(
            "{typed} is neither a file nor a built-in scenario{}; see `canary sim --list`",
            suggestion(&typed, scenarios().map(|(name, _)| name))
        ),
    }
}

/// Gives the small corpus that scenarios speak from, so that a new shipped line moves no golden.
pub fn frozen_corpus() -> Vec<(&'static str, &'static str)> {
    FOLDER.get_dir("phrases").map(embedded_below).unwrap_or_default()
}

fn scenarios() -> impl Iterator<Item = (&'static str, &'static str)> {
    FOLDER.files().filter_map(|file| {
        Some((file.path().to_str()?.strip_suffix(".day")?, file.contents_utf8()?))
    })
}
