//! The costlier checks, which ask the binary several questions at one instant.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use tempfile::TempDir;

use super::status::Status;
use super::violation::check;
use crate::sim::append::append;
use crate::sim::faults::{Snapshot, snapshot};
use crate::sim::sandbox::Sandbox;
use crate::time::{DAY, MINUTE, parse_rfc3339};

const MAX_STATE_BYTES: usize = 2 << 20;
const MAX_STATE_FILES: usize = 200;
/// A frame with the score in it, whatever the scenario has set. It uses up no chance to speak.
const PLAINLY: [(&str, &str); 5] = [
    ("CANARY_QUIET", "1"),
    ("CANARY_SHOW_SCORE", "1"),
    ("CANARY_MIN_SCORE", "0"),
    ("CANARY_RESET", "0"),
    ("COLUMNS", "200"),
];

pub fn examine(
    sandbox: &Sandbox,
    status: &Status,
    typed: &BTreeSet<String>,
    nothing_is_coming: bool,
) -> Result<()> {
    let is_in = |folder: &str, path: &Path| path.starts_with(sandbox.state().join(folder));
    let all_but = |folder: &str| {
        let mut files = snapshot(&sandbox.state());
        files.retain(|(path, _)| !is_in(folder, path));
        files
    };
    let before = all_but("cache");
    for surface in ["prompt", "statusline", "line", "score"] {
        let frame = sandbox.query(&[surface], 0, &PLAINLY)?;
        let shows_it = frame.split_whitespace().any(|word| word == status.score.to_string());
        check(shows_it, "all surfaces agree", || {
            format!("the score is {}, but {surface} gave `{frame}`", status.score)
        })?;
    }

    let mut load = status.load();
    for rest in [7 * MINUTE, 50 * MINUTE, 2 * DAY] {
        let later = Status::of(sandbox, rest, &[])?.load();
        let is_sound = later <= load || !nothing_is_coming;
        check(is_sound, "a longer rest never leaves more load", || {
            format!("{load} became {later}")
        })?;
        load = later;
    }

    check_explanation(sandbox, status, nothing_is_coming)?;

    // A later score depends on nothing but these files.
    let is_unchanged = all_but("cache") == before;
    check(is_unchanged, "an extra look changes no later score", || {
        "a look wrote to the state folder".into()
    })?;

    check_jumbled_copy(sandbox, &before)?;

    let kept = all_but("journal");
    let bytes: usize = kept.iter().map(|(_, bytes)| bytes.len()).sum();
    let is_bounded = bytes <= MAX_STATE_BYTES && kept.len() <= MAX_STATE_FILES;
    check(is_bounded, "state stays bounded", || format!("{bytes} bytes in {} files", kept.len()))?;
    before.iter().chain(&kept).try_for_each(|(path, bytes)| {
        let leak = typed.iter().find(|text| memchr::memmem::find(bytes, text.as_bytes()).is_some());
        check(leak.is_none(), "no typed text on disk", || {
            format!("{leak:?} is in {:?}", path.file_name())
        })
    })
}

/// The copy has no cache, and each of the journal's files has its lines backwards and then again.
fn check_jumbled_copy(sandbox: &Sandbox, files: &Snapshot) -> Result<()> {
    let home = TempDir::new_in(sandbox.state().with_file_name(""))?;
    for (path, bytes) in files {
        let lines = || bytes.split_inclusive(|&it| it == b'\n').filter(|it| it.ends_with(b"\n"));
        let name = path.strip_prefix(sandbox.state())?;
        let copy = home.path().join(".canary").join(name);
        if name.starts_with("journal") {
            append(&copy, &lines().rev().chain(lines()).collect::<Vec<_>>().concat())?;
        } else if name == "config" {
            append(&copy, bytes)?;
        }
    }
    [&["status", "--json"], &["days", "--json"]].into_iter().try_for_each(|args| {
        let copys = sandbox.json(args, &[("HOME", &home.path().to_string_lossy())])?;
        let own = sandbox.json(args, &[])?;
        check(copys == own, "only the set of the journal's lines matters", || {
            format!("{own} became {copys} with no cache, and the lines shuffled and doubled")
        })
    })
}

fn check_explanation(sandbox: &Sandbox, status: &Status, nothing_is_coming: bool) -> Result<()> {
    let why = sandbox.json(&["why", "--json"], &[])?;
    let total: i64 =
        why["parts"].as_array().into_iter().flatten().filter_map(|it| it["points"].as_i64()).sum();
    let adds_up = why["score"] == total && total == status.score as i64;
    check(adds_up, "the terms add up", || {
        format!("to {total}, and the score is {}", status.score)
    })?;

    let last_change = why["changes"].as_array().and_then(|changes| changes.last());
    let is_named = last_change.is_none_or(|change| change["to"] == status.band);
    let is_at_edge =
        [20, 45, 70, 90].iter().any(|edge| (edge - 1..=edge + 2).contains(&status.score));
    check(is_named || is_at_edge, "the last change names the band", || {
        format!("the bird is {} at {}, after {last_change:?}", status.band, status.score)
    })?;

    let seconds_to = |time: &Value| Some(parse_rfc3339(time.as_str()?)? - sandbox.stamp().unix);
    for (time, must_be_lower) in [(&why["valid_until"], false), (&why["relief"]["at"], true)] {
        let has_come =
            |then: &Status| then.kss < status.kss || then.kss > status.kss && !must_be_lower;
        // The ledger looks two days ahead for events that a wrong clock left there.
        let Some(wait) = seconds_to(time).filter(|&wait| nothing_is_coming && wait <= 2 * DAY)
        else {
            continue;
        };
        let comes_true = has_come(&Status::of(sandbox, wait, &[])?)
            && !has_come(&Status::of(sandbox, wait - 1, &[])?);
        check(comes_true, "a forecast comes true", || format!("not at {time}"))?;
    }
    Ok(())
}
