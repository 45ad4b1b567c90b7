//! Where a scenario is played: a throwaway home, a fake clock, a shell and some sessions.

mod project;
mod sessions;
mod verbs;
mod watcher;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::hash::hash;
use crate::hours::Event;
use crate::sim::agents::{CLAUDE, Session, Twin};
use crate::sim::append::append;
use crate::sim::builtin;
use crate::sim::desk::Desk;
use crate::sim::faults;
use crate::sim::scenario::{Opening, Place};
use crate::sim::spawner::{Spawner, output_of};
use crate::time::{Seconds, Stamp, UnixTime, Zone};

const SSH: &str = "SSH_CONNECTION";

/// What the binary printed, and when.
pub struct CapturedFrame {
    pub at: Stamp,
    pub frame: String,
}

pub type FrameSink<'a> = &'a mut dyn FnMut(CapturedFrame);

pub struct Sandbox {
    spawner: Spawner,
    home: TempDir,
    seed: u64,
    place: Place,
    now: UnixTime,
    /// The clock is this far ahead of the true time.
    pub clock_error: Seconds,
    environment: BTreeMap<&'static str, String>,
    /// What the config file holds.
    configured: BTreeMap<&'static str, String>,
    sessions: BTreeMap<String, Session>,
    current_session: String,
    sessions_made: u64,
    last_frame: String,
    /// The journal as it was before each harm.
    backup: faults::Snapshot,
    pub desk: Desk,
    /// What the watcher has recorded, for the audit to take.
    pub watched: Vec<Event>,
}

impl Sandbox {
    pub fn new(spawner: Spawner, opening: &Opening) -> Result<Self> {
        let home = TempDir::with_prefix("canary-sim-")
            .context("cannot make a throwaway home; set TMPDIR to a folder that can be written")?;
        for (path, text) in builtin::frozen_corpus() {
            append(&home.path().join(".canary").join(path), text.as_bytes())?;
        }
        // Marks the project's root, so that no repository around the throwaway home is found.
        fs::create_dir_all(home.path().join("project/.git"))?;
        Ok(Self {
            spawner,
            environment: BTreeMap::new(),
            configured: BTreeMap::new(),
            home,
            seed: opening.seed,
            place: opening.place.clone(),
            now: opening.start,
            clock_error: 0,
            sessions: BTreeMap::new(),
            current_session: "main".into(),
            sessions_made: 0,
            last_frame: String::new(),
            backup: Vec::new(),
            desk: Desk::default(),
            watched: Vec::new(),
        })
    }

    /// Makes a new machine with the same settings. One that is reached over ssh keeps UTC.
    pub fn another(&self, is_over_ssh: bool) -> Result<Self> {
        let place = if is_over_ssh { Place::utc() } else { self.place.clone() };
        let mut other =
            Self::new(self.spawner.clone(), &Opening { seed: self.seed, place, start: self.now })?;
        other.environment.clone_from(&self.environment);
        other.environment.remove(SSH);
        if is_over_ssh {
            other.environment.insert(SSH, "yes".into());
        }
        other.configured.clone_from(&self.configured);
        let config =
            self.configured.iter().map(|(variable, value)| format!("{variable}={value}\n"));
        other.append_to_state("config", &config.collect::<String>())?;
        // Logging in draws a prompt, by which the machine learns whether it is remote.
        other.query(&["prompt"], 0, &[("CANARY_QUIET", "1")])?;
        Ok(other)
    }

    /// Catches up with another machine's clock, as if this one had been suspended meanwhile.
    pub fn keep_time_with(&mut self, other: &Self) -> Result<()> {
        let time = other.now - other.clock_error + self.clock_error;
        self.desk.sleep(time - self.now);
        self.move_clock_to(time)
    }

    pub fn is_over_ssh(&self) -> bool {
        self.setting(SSH).is_some()
    }

    /// Gives a command that runs its arguments on this machine.
    pub fn peer_command(&self) -> Result<String> {
        let bin = self.home().join(".local/bin");
        if !bin.exists() {
            fs::create_dir_all(&bin)?;
            std::os::unix::fs::symlink(&self.spawner.program, bin.join("canary"))?;
        }
        let variables = [
            format!("HOME={}", self.home().display()),
            format!("TZ={}", self.place.name),
            format!("CANARY_NOW={}", self.now),
        ];
        Ok(format!("env {}", shlex::try_join(variables.iter().map(String::as_str))?))
    }

    /// Syncs with a peer. Its name is left out of the frame, since it differs from run to run.
    pub fn sync(&mut self, peer: &str, sink: FrameSink) -> Result<()> {
        let frame = self.query(&["sync", peer], 0, &[])?.replace(&format!("{peer}: "), "");
        self.show(frame, sink);
        Ok(())
    }

    fn show(&mut self, frame: String, sink: FrameSink) {
        self.last_frame.clone_from(&frame);
        sink(CapturedFrame { at: self.stamp(), frame });
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Runs a command on the side, `later` seconds from now and with some settings overridden.
    pub fn query(
        &self,
        args: &[&str],
        later: Seconds,
        settings: &[(&str, &str)],
    ) -> Result<String> {
        output_of(self.canary(args, later).envs(settings.iter().copied()))
    }

    pub fn json(&self, args: &[&str], settings: &[(&str, &str)]) -> Result<Value> {
        Ok(serde_json::from_str(&self.query(args, 0, settings)?)?)
    }

    /// Prepares a call of the binary.
    ///
    /// The seed follows the simulated time and not the count of calls, so that adding a step
    /// moves nothing else.
    fn canary(&self, args: &[impl AsRef<OsStr>], later: Seconds) -> Command {
        let seed = hash(&[&self.seed.to_le_bytes(), &self.now.to_le_bytes()]);
        let mut command = self.spawner.canary();
        command.args(args).current_dir(self.project()).envs(&self.environment);
        command.env("HOME", self.home.path()).env("TZ", &self.place.name);
        command.env("CANARY_NOW", (self.now + later).to_string());
        command.env("CANARY_SEED", seed.to_string());
        command
    }

    fn project(&self) -> PathBuf {
        self.home.path().join("project")
    }

    fn append_to_state(&self, file: &str, text: &str) -> Result<()> {
        Ok(append(&self.state().join(file), text.as_bytes())?)
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp_at(self.now)
    }

    pub fn stamp_at(&self, time: UnixTime) -> Stamp {
        self.place.zone.stamp(time)
    }

    pub fn zone(&self) -> &Zone {
        &self.place.zone
    }

    pub fn state(&self) -> PathBuf {
        self.home.path().join(".canary")
    }

    /// Gives the twin of the current session's agent.
    pub fn twin(&self) -> &'static Twin {
        self.sessions.get(&self.current_session).map_or(CLAUDE, |session| session.twin)
    }

    pub fn session(&self) -> &str {
        &self.current_session
    }

    /// Gives a setting that the scenario has made, unless it is empty.
    pub fn setting(&self, variable: &str) -> Option<&str> {
        let value = self.environment.get(variable).or(self.configured.get(variable));
        value.map(String::as_str).filter(|value| !value.is_empty())
    }
}
