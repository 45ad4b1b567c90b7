//! The waiting marks. They are stored, so that every open aviary shows the same.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::state::{Declaration, DeletedBy, StateFile};
use crate::time::UnixTime;

pub const MARKS: StateFile<Marks> = StateFile::single("local/marks", DeletedBy::Forget);
pub const FILES: &[Declaration] = &[MARKS.declaration];

/// Both maps are keyed by pid.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// When an agent with no transcript was seen to stop working.
    pub went_quiet: BTreeMap<u32, UnixTime>,
    /// The start of the last wait that the person has seen.
    pub dismissed: BTreeMap<u32, UnixTime>,
}
