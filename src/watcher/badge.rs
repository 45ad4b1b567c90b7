//! What a watcher says of itself, by which a better one knows to take over.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::os::World;
use crate::settings::{Presence, Settings};
use crate::sources::presence::{key_of, offers};
use crate::time::UnixTime;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Badge {
    pub pid: u32,
    #[serde(skip)]
    pub binary: PathBuf,
    pub build: Build,
    /// The key of the desktop that its environment names.
    pub desktop: u64,
    /// The source that answers, if any does.
    pub source: Option<String>,
    /// It stays only for as long as the setting asks for it. One started by hand need not.
    pub follows_the_setting: bool,
    /// When it left for want of input.
    pub gave_up_at: Option<UnixTime>,
}

/// The greater is the newer.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    version: [u32; 3],
    modified: (i64, i64),
}

impl Badge {
    pub fn new(world: &World, settings: &Settings, source: Option<String>) -> Result<Self> {
        let (pid, binary) = (std::process::id(), world.executable()?);
        let build = Build::at(&binary).context("cannot find this program")?;
        let desktop = key_of(&offers(world));
        let follows_the_setting = settings.presence == Some(Presence::Watch);
        Ok(Self { pid, binary, build, desktop, source, follows_the_setting, gave_up_at: None })
    }

    /// Sight comes before age, or two shells could take the post from each other for ever.
    pub fn rank(&self) -> (bool, Build) {
        (self.source.is_some(), self.build)
    }

    pub fn describe(&self) -> String {
        let desktop = match &self.source {
            Some(source) => {
                format!("input on the desktop, through {source}, and typing in terminals")
            }
            None => "typing in terminals, and no desktop".into(),
        };
        format!("the watcher (pid {}) sees {desktop}", self.pid)
    }
}

impl Build {
    pub fn at(binary: &Path) -> Option<Self> {
        let file = binary.metadata().ok()?;
        let version = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        let version = version.map(|part| part.parse().unwrap_or_default());
        Some(Self { version, modified: (file.mtime(), file.mtime_nsec()) })
    }
}
