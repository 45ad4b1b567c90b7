//! The dearer checks, which ask the binary several questions at one instant.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Status, check};
use crate::sim::faults::snapshot;
use crate::sim::stage::Stage;
use crate::time::{DAY, MINUTE};

const MAX_STATE_BYTES: usize = 2 << 20;
const MAX_STATE_FILES: usize = 200;
/// A frame with the score in it, whatever the scenario has set, that uses up no moment.
const PLAINLY: [(&str, &str); 5] = [
    ("CANARY_QUIET", "1"),
    ("CANARY_SHOW_SCORE", "1"),
    ("CANARY_MIN_SCORE", "0"),
    ("CANARY_RESET", "0"),
    ("COLUMNS", "200"),
];

pub fn examine(
    stage: &Stage,
    status: &Status,
    typed: &BTreeSet<String>,
    nothing_is_coming: bool,
) -> Result<()> {
    let before = snapshot(&stage.state());
    for surface in ["prompt", "statusline", "score"] {
        let frame = stage.ask(&[surface], 0, &PLAINLY)?;
        let shows_it = frame.split_whitespace().any(|word| word == status.score.to_string());
        check(shows_it, "all surfaces agree", || {
            format!("the score is {}, but {surface} gave `{frame}`", status.score)
        })?;
    }

    let mut load = status.load();
    for rest in [7 * MINUTE, 50 * MINUTE, 2 * DAY] {
        let later = Status::of(stage, rest)?.load();
        let is_sound = later <= load || !nothing_is_coming;
        check(is_sound, "a longer rest never leaves more load", || {
            format!("{load} became {later}")
        })?;
        load = later;
    }

    // A later score depends on nothing but these files.
    let is_unchanged = snapshot(&stage.state()) == before;
    check(is_unchanged, "an extra look changes no later score", || {
        "a look wrote to the state folder".into()
    })?;

    let bytes: usize = before.iter().map(|(_, bytes)| bytes.len()).sum();
    let is_bounded = bytes <= MAX_STATE_BYTES && before.len() <= MAX_STATE_FILES;
    check(is_bounded, "state stays bounded", || {
        format!("{bytes} bytes in {} files", before.len())
    })?;
    before.iter().try_for_each(|(path, bytes)| {
        let leak = typed.iter().find(|text| memchr::memmem::find(bytes, text.as_bytes()).is_some());
        check(leak.is_none(), "no typed text on disk", || {
            format!("{leak:?} is in {:?}", path.file_name())
        })
    })
}
