//! The one function that spawns the binary.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::world::World;

#[derive(Clone)]
pub struct Launcher {
    program: PathBuf,
    /// The only part of the caller's environment that gets through, so that coverage sees a replay.
    coverage_profile: Option<OsString>,
}

pub type Environment = BTreeMap<&'static str, OsString>;

impl Launcher {
    pub fn of_this_program(world: &World) -> Result<Self> {
        Ok(Self {
            program: world.executable().context("cannot find this program")?,
            coverage_profile: world.variable("LLVM_PROFILE_FILE").map(OsString::from),
        })
    }

    /// The call's standard output. A failure or any word on standard error is an error.
    pub fn run(
        &self,
        args: &[&str],
        environment: &Environment,
        input: Option<File>,
    ) -> Result<String> {
        let output = Command::new(&self.program)
            .args(args)
            .env_clear()
            .envs(environment)
            .envs(self.coverage_profile.iter().map(|path| ("LLVM_PROFILE_FILE", path)))
            .stdin(input.map_or_else(Stdio::null, Stdio::from))
            .output()
            .context("cannot run this program again")?;
        ensure!(
            output.status.success() && output.stderr.is_empty(),
            "`canary {}` ended with {} and said: {}",
            args.join(" "),
            output.status,
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}
