//! The costlier checks, which ask the binary several questions at one instant.

use std::collections::BTreeSet;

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
/// These settings put the score in a frame, whatever the scenario has set, and use up no chance to
/// speak.
const PLAINLY: [(&str, &str); 5] = [
    ("CANARY_QUIET", "1"),
    ("CANARY_SHOW_SCORE", "1"),
    ("CANARY_MIN_SCORE", "0"),
    ("CANARY_RESET", "0"),
    ("COLUMNS", "200"),
];

/// Runs every probe. `nothing_is_coming` says that no event is dated in the next two days.
pub fn examine(
    sandbox: &Sandbox,
    status: &Status,
    typed: &BTreeSet<String>,
    nothing_is_coming: bool,
) -> Result<()> {
    let before = state_without(sandbox, "cache");
    check_surfaces(sandbox, status)?;
    check_rests(sandbox, status, nothing_is_coming)?;
    let why = sandbox.json(&["why", "--json"], &[])?;
    check_explanation(&why, status)?;
    if nothing_is_coming {
        check_forecasts(sandbox, &why, status)?;
    }

    // A later score depends on nothing but these files.
    let is_unchanged = state_without(sandbox, "cache") == before;
    check(is_unchanged, "an extra look changes no later score", || {
        "a look wrote to the state folder".into()
    })?;

    check_jumbled_copy(sandbox, &before)?;

    let kept = state_without(sandbox, "journal");
    let bytes: usize = kept.iter().map(|(_, bytes)| bytes.len()).sum();
    let is_bounded = bytes <= MAX_STATE_BYTES && kept.len() <= MAX_STATE_FILES;
    check(is_bounded, "state stays bounded", || format!("{bytes} bytes in {} files", kept.len()))?;
    for (path, bytes) in before.iter().chain(&kept) {
        let leak = typed.iter().find(|text| memchr::memmem::find(bytes, text.as_bytes()).is_some());
        check(leak.is_none(), "no typed text on disk", || {
            format!("{leak:?} is in {:?}", path.file_name())
        })?;
    }
    Ok(())
}

/// Reads the files of the state folder, less those in one folder.
fn state_without(sandbox: &Sandbox, folder: &str) -> Snapshot {
    let folder = sandbox.state().join(folder);
    let mut files = snapshot(&sandbox.state());
    files.retain(|(path, _)| !path.starts_with(&folder));
    files
}

fn check_surfaces(sandbox: &Sandbox, status: &Status) -> Result<()> {
    for surface in ["prompt", "statusline", "line", "score"] {
        let frame = sandbox.query(&[surface], 0, &PLAINLY)?;
        let shows_score = frame.split_whitespace().any(|word| word == status.score.to_string());
        check(shows_score, "all surfaces agree", || {
            format!("the score is {}, but {surface} gave `{frame}`", status.score)
        })?;
    }
    Ok(())
}

fn check_rests(sandbox: &Sandbox, status: &Status, nothing_is_coming: bool) -> Result<()> {
    let mut load = status.load();
    for rest in [7 * MINUTE, 50 * MINUTE, 2 * DAY] {
        let later = Status::of(sandbox, rest, &[])?.load();
        let is_sound = later <= load || !nothing_is_coming;
        check(is_sound, "a longer rest never leaves more load", || {
            format!("{load} became {later}")
        })?;
        load = later;
    }
    Ok(())
}

/// Checks that a jumbled copy of the state gives the same answers.
///
/// The copy has no cache, and each of the journal's files has its lines backwards and then again.
fn check_jumbled_copy(sandbox: &Sandbox, files: &Snapshot) -> Result<()> {
    let home = TempDir::new_in(sandbox.state().with_file_name(""))?;
    for (path, bytes) in files {
        let name = path.strip_prefix(sandbox.state())?;
        let copy = home.path().join(".canary").join(name);
        if name.starts_with("journal") {
            append(&copy, &jumbled(bytes))?;
        } else if name == "config" {
            append(&copy, bytes)?;
        }
    }
    for args in [&["status", "--json"], &["days", "--json"]] {
        let of_copy = sandbox.json(args, &[("HOME", &home.path().to_string_lossy())])?;
        let own = sandbox.json(args, &[])?;
        check(of_copy == own, "only the set of the journal's lines matters", || {
            format!("{own} became {of_copy} with no cache, and the lines shuffled and doubled")
        })?;
    }
    Ok(())
}

/// Gives a file's whole lines backwards, and then again in their own order.
fn jumbled(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    lines.clone().rev().chain(lines).collect::<Vec<_>>().concat()
}

fn check_explanation(why: &Value, status: &Status) -> Result<()> {
    let total: i64 = why["parts"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|part| part["points"].as_i64())
        .sum();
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
    })
}

/// Checks that the band changes at the very second that `why` names.
fn check_forecasts(sandbox: &Sandbox, why: &Value, status: &Status) -> Result<()> {
    for (time, must_be_lower) in [(&why["valid_until"], false), (&why["relief"]["at"], true)] {
        let wait = time.as_str().and_then(parse_rfc3339).map(|then| then - sandbox.stamp().unix);
        // The ledger looks two days ahead for events that a wrong clock left there.
        let Some(wait) = wait.filter(|&wait| wait <= 2 * DAY) else { continue };
        let then = Status::of(sandbox, wait, &[])?;
        let just_before = Status::of(sandbox, wait - 1, &[])?;
        let comes_true = has_band_changed(status, &then, must_be_lower)
            && !has_band_changed(status, &just_before, must_be_lower);
        check(comes_true, "a forecast comes true", || format!("not at {time}"))?;
    }
    Ok(())
}

fn has_band_changed(now: &Status, then: &Status, must_be_lower: bool) -> bool {
    if must_be_lower { then.kss < now.kss } else { then.kss != now.kss }
}
