//! What the commands that people run remember from one run to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Store, sealed, writer};
use crate::time::UnixTime;

pub trait Note: Default + PartialEq + Serialize + DeserializeOwned {
    const FILE: &str;
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct WiringNote {
    /// Settings files that the person took the bird out of, which the plugin must leave alone.
    pub removed_from: BTreeSet<PathBuf>,
    /// Files and folders that `settings install` had to create.
    pub made: BTreeSet<PathBuf>,
}

/// Hashes of the findings that `doctor` reported last time.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct FindingsSeen(pub BTreeSet<u64>);

/// The aviary's waiting marks, by pid.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    /// When an agent with no transcript was seen to stop working.
    pub went_quiet: BTreeMap<u32, UnixTime>,
    /// The start of the last wait that the person has seen.
    pub dismissed: BTreeMap<u32, UnixTime>,
}

impl Note for Marks {
    const FILE: &str = "marks";
}

impl Note for WiringNote {
    const FILE: &str = "wiring";
}

impl Note for FindingsSeen {
    const FILE: &str = "findings";
}

impl Store<'_> {
    pub fn note<T: Note>(&self) -> T {
        sealed::value(&self.own_file(T::FILE)).unwrap_or_default()
    }

    pub fn save_note<T: Note>(&self, note: &T) -> Result<()> {
        if *note == self.note() {
            return Ok(());
        }
        let path = self.own_file(T::FILE);
        sealed::write(&self.patient_writer()?, &path, note)
            .map_err(|error| writer::unwritable(&path, &error))
    }
}
