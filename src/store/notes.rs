//! What the commands that people run remember from one run to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::writer::{self, Writer};
use super::{Store, past, sealed};
use crate::fatigue::BodyClock;
use crate::time::UnixTime;
use crate::world::Deadline;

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
        sealed::read(&self.own_file(T::FILE))
            .ok()
            .flatten()
            .map(|(note, _)| note)
            .unwrap_or_default()
    }

    pub fn save_note<T: Note>(&self, note: &T) -> Result<()> {
        if *note == self.note() {
            return Ok(());
        }
        let path = self.own_file(T::FILE);
        sealed::write(&self.patient_writer()?, &path, note)
            .map_err(|error| writer::unwritable(&path, &error))
    }

    pub fn save_body_clock(&self, clock: &BodyClock) -> Result<()> {
        past::write_body_clock(&self.patient_writer()?, self.paths, clock)
    }

    /// Fails as a hook's next write would.
    pub fn check_writable(&self) -> Result<()> {
        let writer = self.patient_writer()?;
        for path in [self.own_file("probe"), self.own_file("journal/probe")] {
            let probe = writer.replace(&path, b"").and_then(|()| std::fs::remove_file(&path));
            probe.map_err(|error| writer::unwritable(&path, &error))?;
        }
        Ok(())
    }

    /// A person can wait a moment for the lock, where a hook cannot.
    fn patient_writer(&self) -> Result<Writer> {
        self.check_ownership()?;
        let (path, deadline) =
            (self.own_file("lock"), Deadline::after(std::time::Duration::from_secs(1)));
        loop {
            match Writer::try_lock(&path) {
                Err(error) if error.kind() != std::io::ErrorKind::WouldBlock => {
                    return Err(writer::unwritable(&path, &error));
                }
                Err(_) if !deadline.has_passed() => {
                    std::thread::sleep(std::time::Duration::from_millis(5))
                }
                outcome => {
                    return outcome.ok().with_context(|| {
                        format!("{} is held by another canary; try again", path.display())
                    });
                }
            }
        }
    }
}
